"""Editing and approving from a page, where a colleague may have the same draft open.

An edit does not make a new version, so a page also says which text it was showing.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from config.errors import MailroomError
from triage import approvals, status
from triage.models import Approval, Draft


@dataclass(frozen=True)
class Shown:
    """A draft exactly as a page showed it."""

    approval_id: int
    version: int
    digest: str

    @classmethod
    def of(cls, draft: Draft) -> Self:
        return cls(draft.approval_id, draft.version, _digest(draft.text, draft.cc))

    @classmethod
    def parse(cls, token: str) -> Self:
        approval_id, version, digest = token.split(":")
        return cls(int(approval_id), int(version), digest)

    def __str__(self) -> str:
        return f"{self.approval_id}:{self.version}:{self.digest}"


def save(approval: Approval, shown: Shown, *, text: str, cc: Sequence[str], user: User) -> Shown:
    with status.changing(approval.conversation_id):
        _check_unchanged(approval, shown, or_else=_digest(text, cc))
        approvals.save_edit(approval, version=shown.version, text=text, cc=cc, user=user)
        return Shown.of(approval.current_draft())


def approve(approval: Approval, shown: Shown, *, text: str, cc: Sequence[str], user: User) -> None:
    with status.changing(approval.conversation_id):
        _check_unchanged(approval, shown, or_else=_digest(text, cc))
        approvals.approve(approval, version=shown.version, text=text, cc=cc, user=user)


def approve_many(listed: Iterable[Shown], *, user: User) -> list[Approval]:
    """Approve those that are still as the list showed them, and that no person needs to read."""
    approved = []
    for shown in listed:
        if approval := Approval.objects.filter(pk=shown.approval_id, needs_person=False).first():
            try:
                with status.changing(approval.conversation_id):
                    _check_unchanged(approval, shown)
                    approvals.approve(approval, version=shown.version, user=user)
            except MailroomError:
                continue
            approved.append(approval)
    return approved


def _check_unchanged(approval: Approval, shown: Shown, *, or_else: str = "") -> None:
    approval.refresh_from_db()
    if shown.approval_id != approval.pk:
        raise approvals.StaleDraftError(_("The page was showing another draft."))
    if approval.state != Approval.State.OPEN or approval.version != shown.version:
        return  # `triage.approvals` refuses these, and says why
    if Shown.of(approval.current_draft()).digest not in (shown.digest, or_else):
        raise approvals.StaleDraftError(
            _("This draft was edited elsewhere since you opened it. Read the latest text first.")
        )


def _digest(text: str, cc: Sequence[str]) -> str:
    content = "\n".join([*cc, "", *text.strip().splitlines()])
    return hashlib.sha256(content.encode()).hexdigest()[:16]
