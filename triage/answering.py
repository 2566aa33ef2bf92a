"""Which of a customer's mails have had their answer."""

from collections.abc import Sequence
from typing import TypedDict

from django.db.models import Exists, OuterRef, QuerySet
from django_stubs_ext import WithAnnotations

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


class _Since(TypedDict):
    from_outbox: bool
    written_to_since: bool  # by hand, in the inbox
    closed_since: bool


Outlined = WithAnnotations[Message, _Since]


def outline(conversation: Conversation) -> list[Outlined]:
    """Its messages without their texts."""
    return _messages(conversation.pk)


@prepared
def _messages(conversation_id: int) -> QuerySet[Outlined]:
    since = {"conversation": OuterRef("conversation"), "created_at__gt": OuterRef("received_at")}
    by_hand = Outgoing.objects.filter(approval=None, **since).exclude(state=Outgoing.State.CANCELLED)
    reopened = Event.objects.filter(
        kind=Event.Kind.REOPENED, conversation=OuterRef("conversation"), created_at__gt=OuterRef("created_at")
    )
    messages = Message.objects.filter(conversation=conversation_id).only(*_FIELDS)
    return messages.annotate(
        from_outbox=Exists(Outgoing.objects.filter(sent_message=OuterRef("pk"))),
        written_to_since=Exists(by_hand),
        closed_since=Exists(Event.objects.filter(~Exists(reopened), kind=Event.Kind.CLOSED, **since)),
    )


def unanswered(messages: Sequence[Outlined]) -> list[Outlined]:
    """Those that no reply covers, and that came after the conversation was last closed."""
    # An approved draft answers its own mail and the earlier ones; it knew nothing of later ones.
    covered = max((m.pk for m in messages if not m.ours and m.status == Message.Status.SENT), default=0)
    waiting = (m for m in messages if not m.ours and m.status in OPEN and m.pk > covered)
    return [m for m in waiting if not m.closed_since and not _has_a_persons_answer(m, messages)]


def answered_by_a_person(conversation: Conversation, message: Message) -> bool:
    """By hand in the inbox, or from a mail program."""
    messages = outline(conversation)
    return any(_has_a_persons_answer(own, messages) for own in messages if own.pk == message.pk)


def _has_a_persons_answer(message: Outlined, messages: Sequence[Outlined]) -> bool:
    elsewhere = (m for m in messages if m.ours and not m.machine and not m.from_outbox)
    return message.written_to_since or any(answers(reply, message, messages) for reply in elsewhere)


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
