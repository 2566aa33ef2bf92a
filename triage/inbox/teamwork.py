"""Assigning, noting, snoozing and closing, and who is looking at what."""

from datetime import datetime, time, timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from config.errors import MailroomError
from triage import approvals, status
from triage.models import Approval, Conversation, Event, Presence

PRESENT_FOR = timedelta(seconds=15)
MORNING = time(9)


def colleagues() -> QuerySet[User]:
    return User.objects.filter(is_active=True, is_staff=True).order_by("first_name", "username")


def assign(conversation_id: int, assignee: User | None, *, user: User) -> None:
    with status.changing(conversation_id) as conversation:
        if conversation.assignee != assignee:
            conversation.assignee = assignee
            name = assignee.get_full_name() or assignee.get_username() if assignee else ""
            conversation.events.create(kind=Event.Kind.ASSIGNED, actor=user, detail=name)


def note(conversation: Conversation, text: str, *, user: User) -> None:
    conversation.events.create(kind=Event.Kind.NOTED, actor=user, detail=text)


def snooze_choices() -> list[tuple[str, datetime]]:
    now = timezone.localtime()
    morning = datetime.combine(now.date(), MORNING, now.tzinfo)
    return [
        (_("In three hours"), now.replace(second=0, microsecond=0) + timedelta(hours=3)),
        (_("Tomorrow"), morning + timedelta(days=1)),
        (_("Next week"), morning + timedelta(days=7 - now.weekday())),
    ]


def snooze(conversation_id: int, until: datetime, *, user: User) -> None:
    """Nothing has to wake it: the queues compare this time with the present."""
    if until <= timezone.now():
        raise MailroomError(_("Choose a time in the future."))
    with status.changing(conversation_id) as conversation:
        conversation.snoozed_until = until
        conversation.events.create(kind=Event.Kind.SNOOZED, actor=user, detail=until.isoformat())


def close(conversation_id: int, *, user: User) -> None:
    """A draft that is waiting is rejected with it."""
    with status.changing(conversation_id) as conversation:
        if conversation.status == Conversation.Status.CLOSED:
            return
        if waiting := conversation.approvals.filter(state=Approval.State.OPEN).first():
            approvals.reject(waiting, version=waiting.version, user=user)
        conversation.closed_at, conversation.snoozed_until = timezone.now(), None
        conversation.events.create(kind=Event.Kind.CLOSED, actor=user)


def reopen(conversation_id: int, *, user: User) -> None:
    """Undo closing or snoozing, and the rejection that went with closing if there is still time."""
    with status.changing(conversation_id) as conversation:
        if conversation.closed_at is None and conversation.snoozed_until is None:
            return
        rejected = conversation.approvals.filter(state=Approval.State.DECIDED, decision__verdict="reject")
        if conversation.closed_at and (approval := rejected.first()):
            approvals.reopen(approval, only_from=Approval.State.DECIDED)
        conversation.closed_at = conversation.snoozed_until = None
        conversation.events.create(kind=Event.Kind.REOPENED, actor=user)


def mark_present(conversation: Conversation, *, user: User, typing: bool) -> None:
    Presence.objects.update_or_create(
        user=user, defaults={"conversation": conversation, "typing": typing, "seen_at": timezone.now()}
    )


def others_present(conversation: Conversation, user: User) -> list[Presence]:
    recent = conversation.presences.filter(seen_at__gt=timezone.now() - PRESENT_FOR)
    return list(recent.exclude(user=user).select_related("user").order_by("user"))
