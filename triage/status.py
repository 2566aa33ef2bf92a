"""Works out which queue a conversation is in. Make every change to its rows inside `changing`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction
from django.db.models import QuerySet

from config.queries import prepared
from config.saving import save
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
        if (conversation := next(iter(_locked(conversation_id)), None)) is None:
            raise Conversation.DoesNotExist(f"There is no conversation {conversation_id}.")
        token = _changing.set(conversation)
        try:
            yield conversation
        finally:
            _changing.reset(token)
        _sum_up(conversation)


@prepared
def _locked(conversation_id: int) -> QuerySet[Conversation]:
    return Conversation.objects.select_for_update(no_key=True).filter(pk=conversation_id)


@prepared
def _approvals(conversation_id: int) -> QuerySet[Approval]:
    """Of any state: asked for the live one, Postgres may look through every draft that waits."""
    return Approval.objects.filter(conversation=conversation_id).only("state", "needs_person", "decision")


@prepared
def _outbox_states(conversation_id: int) -> QuerySet[Outgoing, str]:
    return Outgoing.objects.filter(conversation=conversation_id).values_list("state", flat=True)


def refresh(conversation_id: int) -> None:
    with changing(conversation_id):
        pass


def _sum_up(conversation: Conversation) -> None:
    messages = answering.outline(conversation)
    open_mail = answering.unanswered(messages)
    conversation.status = _status(conversation, messages, open_mail)
    if messages:
        conversation.last_message_at = max(message.date for message in messages)
        conversation.waiting_since = min((m.date for m in open_mail), default=conversation.last_message_at)
    save(conversation)


def _status(conversation: Conversation, messages: Sequence[Message], open_mail: Sequence[Message]) -> Status:
    if approval := next((own for own in _approvals(conversation.pk) if own.state in Approval.LIVE), None):
        if approval.state == Approval.State.OPEN:
            return Status.NEEDS_PERSON if approval.needs_person else Status.TO_APPROVE
        return Status.SENDING if approval.verdict == "approve" else Status.WORKING
    if any(message.status == Message.Status.QUEUED for message in messages):
        return Status.WORKING
    outgoing = set(_outbox_states(conversation.pk))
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
