"""Works out which queue a conversation is in. Call `refresh` after changing any of its rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Max

from triage.models import Approval, Conversation, Event, Message, Outgoing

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
        messages = list(
            conversation.messages.only("conversation", "ours", "machine", "status", "date", "received_at")
        )
        open_mail = unanswered(conversation, messages)
        conversation.status = _status(conversation, messages, open_mail)
        if messages:
            conversation.last_message_at = max(message.date for message in messages)
            conversation.waiting_since = min(
                (message.date for message in open_mail), default=conversation.last_message_at
            )
        conversation.save()


def refresh(conversation_id: int) -> None:
    with changing(conversation_id):
        pass


def unanswered(conversation: Conversation, messages: list[Message]) -> list[Message]:
    """Those that no later reply covers, and that came after the conversation was last closed."""
    candidates = [message for message in messages if not message.ours and message.status in UNANSWERED]
    if not candidates:
        return []
    replies = [message for message in messages if message.ours and not message.machine]
    answered = [message for message in messages if not message.ours and message.status == Message.Status.SENT]
    closed = conversation.events.filter(kind=Event.Kind.CLOSED).aggregate(last=Max("created_at"))["last"]
    reopened = closed and conversation.events.filter(kind=Event.Kind.REOPENED, created_at__gt=closed).exists()
    return [
        message
        for message in candidates
        if not any(_follows(reply, message) for reply in replies)
        and not any(later.pk > message.pk for later in answered)
        and not (closed and not reopened and message.received_at < closed)
    ]


def _follows(reply: Message, message: Message) -> bool:
    # A sender's clock can be ahead of ours, but no mail was written after it arrived.
    written = min(message.date, message.received_at)
    return reply.date > written or (reply.pk > message.pk and reply.date == written.replace(microsecond=0))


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
    if outgoing.intersection(Outgoing.TROUBLED) or any(m.status == Message.Status.FAILED for m in messages):
        return Status.FAILED
    if open_mail:
        return Status.NEEDS_PERSON
    if all(message.status == Message.Status.HISTORY for message in messages):
        return Status.CLOSED
    return Status.WAITING if any(message.ours for message in messages) else Status.FILED
