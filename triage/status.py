"""Works out which queue a conversation is in. Make every change to its rows inside `changing`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from triage import answering
from triage.models import Approval, Conversation, Message, Outgoing

Status = Conversation.Status

_changing: ContextVar[Conversation | None] = ContextVar("conversation being changed", default=None)


@contextmanager
def changing(conversation_id: int) -> Iterator[Conversation]:
    """A transaction in which nobody else changes this conversation, and after which its status is right."""
    with transaction.atomic():
        # A nested change shares the outer one's instance, whose save would otherwise undo it.
        if (outer := _changing.get()) and outer.pk == conversation_id:
            yield outer
            return
        conversation = Conversation.objects.select_for_update(no_key=True).get(pk=conversation_id)
        token = _changing.set(conversation)
        try:
            yield conversation
        finally:
            _changing.reset(token)
        _sum_up(conversation)


def refresh(conversation_id: int) -> None:
    with changing(conversation_id):
        pass


def _sum_up(conversation: Conversation) -> None:
    messages = answering.outline(conversation)
    open_mail = answering.unanswered(conversation, messages)
    conversation.status = _status(conversation, messages, open_mail)
    if messages:
        conversation.last_message_at = max(message.date for message in messages)
        conversation.waiting_since = min((m.date for m in open_mail), default=conversation.last_message_at)
    conversation.save()


def _status(conversation: Conversation, messages: list[Message], open_mail: list[Message]) -> Status:
    if approval := conversation.approvals.filter(state__in=Approval.LIVE).first():
        if approval.state == Approval.State.OPEN:
            return Status.NEEDS_PERSON if approval.needs_person else Status.TO_APPROVE
        return Status.SENDING if approval.verdict == "approve" else Status.WORKING
    if any(message.status == Message.Status.QUEUED for message in messages):
        return Status.WORKING
    outgoing = set(conversation.outgoing.values_list("state", flat=True))
    if outgoing.intersection(Outgoing.PENDING):
        return Status.SENDING
    if conversation.closed_at:
        return Status.CLOSED
    if outgoing.intersection(Outgoing.TROUBLED) or any(m.status == Message.Status.FAILED for m in open_mail):
        return Status.FAILED
    if open_mail:
        return Status.NEEDS_PERSON
    if not messages and conversation.runs.exclude(error="").exists():  # an outside client's proposal
        return Status.FAILED
    if all(message.status == Message.Status.HISTORY for message in messages):
        return Status.CLOSED
    return Status.WAITING if any(message.ours for message in messages) else Status.FILED
