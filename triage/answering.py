"""Which of a customer's mails have had their answer."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet

from config.queries import prepared
from triage.models import Conversation, Event, Message, Outgoing

OPEN = (
    Message.Status.QUEUED,
    Message.Status.AWAITING_APPROVAL,
    Message.Status.NEEDS_PERSON,
    Message.Status.REJECTED,
    Message.Status.SUPERSEDED,
    Message.Status.FAILED,
)
_FIELDS = (
    "conversation", "ours", "machine", "status", "date", "received_at",
    "message_id", "in_reply_to", "references",
)  # fmt: skip


def outline(conversation: Conversation) -> list[Message]:
    """Its messages without their texts."""
    return _messages(conversation.pk)


@prepared
def _messages(conversation_id: int) -> QuerySet[Message]:
    return Message.objects.filter(conversation=conversation_id).only(*_FIELDS)


@prepared
def outbox_of(conversation_id: int) -> QuerySet[Outgoing]:
    """Its outgoing mail without the texts."""
    outgoing = Outgoing.objects.filter(conversation=conversation_id)
    return outgoing.only("conversation", "approval", "sent_message", "state", "created_at")


@prepared
def _closings(conversation_id: int) -> QuerySet[Event, datetime]:
    closings = Event.objects.filter(conversation=conversation_id, kind=Event.Kind.CLOSED)
    return closings.values_list("created_at", flat=True)


def unanswered(conversation: Conversation, messages: Sequence[Message]) -> list[Message]:
    """Those that no reply covers, and that came after the conversation was last closed."""
    # An approved draft answers its own mail and the earlier ones; it knew nothing of later ones.
    covered = max((m.pk for m in messages if not m.ours and m.status == Message.Status.SENT), default=0)
    waiting = [m for m in messages if not m.ours and m.status in OPEN and m.pk > covered]
    if not waiting:
        return []
    answered = _answered_by_people(conversation, waiting, messages)
    closed = max(_closings(conversation.pk), default=None)
    if closed and not conversation.events.filter(kind=Event.Kind.REOPENED, created_at__gt=closed).exists():
        answered += [message for message in waiting if message.received_at < closed]
    return [message for message in waiting if message not in answered]


def answered_by_a_person(conversation: Conversation, message: Message) -> bool:
    """By hand in the inbox, or from a mail program."""
    return bool(_answered_by_people(conversation, [message], outline(conversation)))


def _answered_by_people(
    conversation: Conversation, asked: list[Message], messages: Sequence[Message]
) -> list[Message]:
    outbox = outbox_of(conversation.pk)
    by_hand = [row for row in outbox if row.approval_id is None and row.state != Outgoing.State.CANCELLED]
    from_outbox = {row.sent_message_id for row in outbox}
    elsewhere = [m for m in messages if m.ours and not m.machine and m.pk not in from_outbox]
    return [
        message
        for message in asked
        if any(row.created_at > message.received_at for row in by_hand)
        or any(answers(reply, message, messages) for reply in elsewhere)
    ]


def answers(reply: Message, message: Message, messages: Sequence[Message]) -> bool:
    """Whether a colleague's mail answers this one. Headers decide before clocks, which can be wrong."""
    if reply.message_id and reply.message_id in (message.in_reply_to, *message.references):
        return False
    named = [m.pk for m in messages if not m.ours and m.message_id and m.message_id == reply.in_reply_to]
    if named:
        return max(named) >= message.pk or reply.date > message.received_at
    # No mail was written after it arrived, and a Date header has whole seconds.
    written = min(message.date, message.received_at)
    return reply.date > written or (reply.pk > message.pk and reply.date == written.replace(microsecond=0))
