"""What is booked and what waits for approval: for one attendee, or for `EVERYONE`."""

from datetime import datetime

from django.db.models import Q, QuerySet
from django.db.models.lookups import Exact

from config.queries import prepared
from scheduling.models import CalendarChange, Meeting

EVERYONE = ""
MOST_LISTED = 500


@prepared
def meetings(attendee: str, start: datetime, end: datetime) -> QuerySet[Meeting]:
    booked = Meeting.objects.filter(status=Meeting.Status.BOOKED, end__gt=start, start__lt=end)
    return booked.filter(_with(attendee))[:MOST_LISTED]


@prepared
def proposals(attendee: str) -> QuerySet[CalendarChange]:
    return CalendarChange.objects.waiting().filter(_with(attendee)).order_by("-pk")[:MOST_LISTED]


def _with(attendee: str) -> Q:
    return Q(attendee=attendee) | Q(Exact(attendee, EVERYONE))
