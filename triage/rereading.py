"""A person puts the agents right about a mail."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge import corrections
from knowledge.categories import LABELS
from triage import answering, approvals, queues, status
from triage.models import Approval, Conversation, Event, Message


def recategorise(message: Message, categories: Sequence[str], *, user: User | None) -> None:
    """Learn the right categories, and read the mail again unless it has been answered."""
    if not categories or not set(categories) <= set(LABELS):
        raise MailroomError(_("Choose at least one category from the list."))
    with status.changing(_conversation_id(message)) as conversation:
        message.refresh_from_db()
        message.corrected_categories = conversation.categories = list(categories)
        message.save(update_fields=["corrected_categories"])
        corrections.remember(
            subject=message.subject, text=message.text, categories=list(categories), message_id=message.pk
        )
        conversation.events.create(kind=Event.Kind.RECATEGORISED, actor=user, detail=", ".join(categories))
        if message.status != Message.Status.SENT and not answering.answered_by_a_person(
            conversation, message
        ):
            _read_again(conversation, message, user)


def retry(message: Message, *, user: User | None) -> None:
    """Bring filed mail back for a person to look at, or give the agents another go at other mail."""
    with status.changing(_conversation_id(message)) as conversation:
        message.refresh_from_db()
        if message.status == Message.Status.SENT:
            raise MailroomError(_("This mail has already been answered."))
        if message.status == Message.Status.FILED:
            Message.objects.filter(pk=message.pk).update(status=Message.Status.NEEDS_PERSON)
            conversation.closed_at = None
            conversation.events.create(kind=Event.Kind.REOPENED, actor=user)
            return
        if message.status == Message.Status.FAILED and not message.runs.exists():
            raise MailroomError(_("This mail cannot be read: %(cause)s") % {"cause": message.error})
        _read_again(conversation, message, user)
        conversation.events.create(kind=Event.Kind.RETRIED, actor=user)


def _conversation_id(message: Message) -> int:
    if message.conversation_id is None or message.ours:
        raise MailroomError(_("Only a customer's mail can be read again."))
    return message.conversation_id


def requeue(conversation: Conversation, message: Message, *, user: User | None = None) -> Message:
    """Queue it for the agents; or, if a newer mail has a draft waiting, that one, which then covers both."""
    live = conversation.approvals.filter(state__in=Approval.LIVE, run__message__pk__gte=message.pk).first()
    if live and live.state != Approval.State.CLAIMED:
        approvals.supersede(conversation, user=user)
        Message.objects.filter(pk=message.pk).update(status=Message.Status.SUPERSEDED, error="")
        message = live.run.message or message
    message.runs.unstarted().update(finished_at=timezone.now())
    Message.objects.filter(pk=message.pk).update(status=Message.Status.QUEUED, error="")
    conversation.closed_at = None
    queues.read_mail(conversation.pk)
    return message


def _read_again(conversation: Conversation, message: Message, user: User | None) -> None:
    if conversation.approvals.filter(state=Approval.State.CLAIMED).exists():
        raise MailroomError(_("A decision on this mail is being carried out. Try again in a moment."))
    requeue(conversation, message, user=user)
