"""Works out which queue a conversation is in. Call `refresh` after changing any of its rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from triage.models import Approval, Conversation, Message, Outgoing

Status = Conversation.Status
UNANSWERED = (
    Message.Status.QUEUED,
    Message.Status.AWAITING_APPROVAL,
    Message.Status.NEEDS_PERSON,
    Message.Status.REJECTED,
    Message.Status.SUPERSEDED,
)


@contextmanager
def changing(conversation_id: int) -> Iterator[Conversation]:
    """A transaction in which nobody else changes this conversation, and after which its status is right."""
    with transaction.atomic():
        conversation = Conversation.objects.select_for_update(no_key=True).get(pk=conversation_id)
        yield conversation
        messages = list(conversation.messages.only("conversation", "ours", "status", "date", "received_at"))
        unanswered = _unanswered(messages)
        conversation.status = _status(conversation, messages, unanswered)
        if messages:
            conversation.last_message_at = max(message.date for message in messages)
            conversation.waiting_since = min(
                (message.date for message in unanswered), default=conversation.last_message_at
            )
        conversation.save()


def refresh(conversation_id: int) -> None:
    with changing(conversation_id):
        pass


def is_answered(message: Message, conversation_messages: list[Message]) -> bool:
    if message.status not in UNANSWERED:
        return True
    return any(
        other.date >= message.date
        if other.ours
        else other.status == Message.Status.SENT and other.pk > message.pk
        for other in conversation_messages
        if other.status == Message.Status.SENT or other.ours
    )


def _unanswered(messages: list[Message]) -> list[Message]:
    return [message for message in messages if not is_answered(message, messages)]


def _status(conversation: Conversation, messages: list[Message], unanswered: list[Message]) -> Status:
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
    if outgoing.intersection(Outgoing.TROUBLED) or any(m.status == Message.Status.FAILED for m in messages):
        return Status.FAILED
    if unanswered:
        return Status.NEEDS_PERSON
    if all(message.status == Message.Status.HISTORY for message in messages):
        return Status.CLOSED
    return Status.WAITING if any(message.ours for message in messages) else Status.FILED
