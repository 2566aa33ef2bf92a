"""The inbox's queues: which conversations each holds, and in what order."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet, Value
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from triage.models import Conversation

Status = Conversation.Status

# Counting stops here, so that a page costs the same however much mail there is.
COUNT_LIMIT = 99
OLDEST_FIRST = ("-urgent", "waiting_since", "id")
NEWEST_FIRST = ("-last_message_at", "-id")


@dataclass(frozen=True)
class Queue:
    key: str
    label: StrOrPromise
    icon: str
    when_empty: StrOrPromise
    statuses: tuple[Status, ...] = ()
    order: tuple[str, ...] = OLDEST_FIRST
    counted: bool = True

    @property
    def oldest_first(self) -> bool:
        return self.order == OLDEST_FIRST

    def conversations(self, user: User) -> QuerySet[Conversation]:
        found = Conversation.objects.order_by(*self.order)
        snoozed = Q(snoozed_until__gt=timezone.now())
        if self.key == "snoozed":
            return found.filter(snoozed)
        if self.key == "mine":
            found = found.filter(assignee=user)
        return found.filter(status__in=self.statuses).exclude(snoozed) if self.statuses else found


_QUEUES = (
    Queue(
        "to_approve",
        _("To approve"),
        "mark_email_read",
        _("Drafts appear here as mail arrives."),
        (Status.TO_APPROVE,),
    ),
    Queue(
        "needs_person",
        _("Needs a person"),
        "front_hand",
        _("Mail that the agents were unsure about waits here."),
        (Status.NEEDS_PERSON,),
    ),
    Queue(
        "mine",
        _("Mine"),
        "person",
        _("Assign a conversation to yourself and it stays here until it is answered."),
        (Status.TO_APPROVE, Status.NEEDS_PERSON, Status.FAILED),
    ),
    Queue(
        "working",
        _("In progress"),
        "pending",
        _("Mail passes through here while it is being read or sent."),
        (Status.WORKING, Status.SENDING),
    ),
    Queue(
        "waiting",
        _("Waiting"),
        "hourglass_empty",
        _("Answered conversations wait here for the customer."),
        (Status.WAITING,),
        NEWEST_FIRST,
    ),
    Queue(
        "snoozed",
        _("Snoozed"),
        "snooze",
        _("Snooze a conversation and it waits here until the time that you choose."),
        order=("snoozed_until", "id"),
    ),
    Queue(
        "filed",
        pgettext_lazy("queue", "Filed"),
        "inventory_2",
        _("Newsletters, spam and other mail that needs no reply is kept here."),
        (Status.FILED,),
        NEWEST_FIRST,
    ),
    Queue(
        "failed",
        _("Failed"),
        "error",
        _("Mail that could not be read or sent is listed here, with the reason."),
        (Status.FAILED,),
    ),
    Queue(
        "all",
        _("All mail"),
        "all_inbox",
        _("Connect a mailbox, or import mail, to begin."),
        order=NEWEST_FIRST,
        counted=False,
    ),
)
QUEUES = {queue.key: queue for queue in _QUEUES}
DEFAULT = _QUEUES[0]


def queue_of(conversation: Conversation) -> Queue:
    """Where a link with no queue in it should show this conversation."""
    if conversation.snoozed_until and conversation.snoozed_until > timezone.now():
        return QUEUES["snoozed"]
    return next((queue for queue in _QUEUES if conversation.status in queue.statuses), QUEUES["all"])


def counts(user: User) -> dict[str, str]:
    """The size of each queue that holds anything, like "7" or "99+"."""
    first, *others = (
        queue.conversations(user).annotate(queue=Value(queue.key)).values_list("queue")[: COUNT_LIMIT + 1]
        for queue in _QUEUES
        if queue.counted
    )
    sizes = Counter(key for (key,) in first.union(*others, all=True))
    return {key: str(size) if size <= COUNT_LIMIT else f"{COUNT_LIMIT}+" for key, size in sizes.items()}
