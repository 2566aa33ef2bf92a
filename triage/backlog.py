"""What waits for a worker in one conversation. It is asked before and after every run, in one query."""

from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from agents import GRAPH_VERSION
from config.queries import prepared
from triage.models import Approval, Conversation, Message, Run


@dataclass(frozen=True)
class Backlog:
    conversation: Conversation
    claimed_id: int | None
    unstarted_id: int | None
    queued_id: int | None

    def claim(self) -> Approval | None:
        return Approval.objects.filter(pk=self.claimed_id).first() if self.claimed_id else None

    def next_run(self) -> Run | None:
        """One that was cut off or asked for, or else an unsaved one for the oldest unread mail."""
        if self.unstarted_id:
            return Run.objects.filter(pk=self.unstarted_id).first()
        if not self.queued_id or not (queued := _message(self.queued_id)):
            return None
        queued[0].conversation = self.conversation
        return Run(conversation=self.conversation, message=queued[0], graph_version=GRAPH_VERSION)


def of(conversation_id: int) -> Backlog | None:
    """None if the conversation has been deleted."""
    rows = _with_waiting_ids(conversation_id)
    return next((Backlog(row, row.claimed_id, row.unstarted_id, row.queued_id) for row in rows), None)


@prepared
def _with_waiting_ids(conversation_id: int) -> QuerySet[Conversation, Any]:
    return Conversation.objects.filter(pk=conversation_id).annotate(
        claimed_id=_oldest(Approval.objects.filter(state=Approval.State.CLAIMED)),
        unstarted_id=_oldest(Run.objects.unstarted()),
        queued_id=_oldest(Message.objects.filter(status=Message.Status.QUEUED)),
    )


def _oldest(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.filter(conversation=OuterRef("pk")).order_by("pk").values("pk")[:1])


@prepared
def _message(message_id: int) -> QuerySet[Message]:
    return Message.objects.filter(pk=message_id).defer("full_text", "html", "search")
