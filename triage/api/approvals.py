"""The approval queue, to read. Deciding is left to people."""

from datetime import datetime

from django.db.models import F, Prefetch, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from triage import roles
from triage.api.access import Token
from triage.api.paging import Page
from triage.models import Approval, Draft

router = Router(tags=["Approvals"], auth=Token(roles.READ))


class DraftOut(Schema):
    version: int
    to: str
    cc: list[str]
    subject: str
    text: str
    author: str
    edited: bool
    skus: list[str]


class ApprovalOut(Schema):
    id: int
    conversation: int = Field(validation_alias="conversation_id")
    message: int | None = Field(validation_alias="run.message_id")
    state: Approval.State
    needs_person: bool
    urgent: bool = Field(validation_alias="conversation.urgent")
    categories: list[str] = Field(validation_alias="conversation.categories")
    created_at: datetime
    decided_at: datetime | None
    draft: DraftOut | None

    @staticmethod
    def resolve_draft(approval: Approval) -> Draft | None:
        return next(iter(approval.drafts.all()), None)


@router.get("", response=list[ApprovalOut])
@paginate(Page)
def list_approvals(request: HttpRequest, state: Approval.State = Approval.State.OPEN) -> QuerySet[Approval]:
    """Oldest first, each with its current draft."""
    return _approvals().filter(state=state).order_by("pk")


@router.get("/{int:id}", response=ApprovalOut)
def get_approval(request: HttpRequest, id: int) -> Approval:
    return get_object_or_404(_approvals(), pk=id)


def _approvals() -> QuerySet[Approval]:
    current = Prefetch("drafts", Draft.objects.filter(version=F("approval__version")))
    return Approval.objects.select_related("conversation", "run").prefetch_related(current)
