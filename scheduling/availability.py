"""Which times are free, and why another is not."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from django.db.models import QuerySet
from django.utils import timezone

from config.queries import prepared
from scheduling import agenda
from scheduling.calendars.busy import busy_times
from scheduling.errors import CalendarError, Reason
from scheduling.models import CalendarChange, Meeting
from scheduling.periods import Period
from scheduling.timetable import Timetable

USUAL_SEARCH = timedelta(days=14)
LONGEST_SEARCH = timedelta(days=92)
FURTHEST_AHEAD = timedelta(days=5 * 366)


def free_slots(
    start: datetime | None = None,
    end: datetime | None = None,
    *,
    attendee: str = "",
    moving: int | None = None,
    minutes: int | None = None,
    also: Sequence[datetime] = (),
    their_uid: str = "",
) -> list[datetime]:
    """The free starting times from `start` until `end`, in order and in the shop's zone.

    The attendee's own holds and the meeting that is `moving` do not count as busy. Times in `also`
    are considered although they are off the usual steps. Raises when a connected calendar cannot be read.
    """
    timetable = Timetable()
    length = timedelta(minutes=minutes) if minutes else timetable.length
    searched = _search_period(start, end)
    soonest = timezone.now() + timetable.notice
    named = (Period.lasting(moment, length) for moment in also if searched.start <= moment < searched.end)
    possible = (*timetable.slots(searched, length), *filter(timetable.is_open, named))
    by_start = {slot.start: slot for slot in possible if slot.start >= soonest}
    slots = [by_start[moment] for moment in sorted(by_start)]
    if not slots:
        return []
    around = Period(slots[0].start, slots[-1].end).widened(timetable.buffer)
    busy = [*busy_times(around, ignored_uid=their_uid), *_promised(around, attendee, moving)]
    return [slot.start.astimezone(timetable.zone) for slot in _clear(slots, busy, timetable)]


def check_open(period: Period, timetable: Timetable, *, with_notice: bool) -> None:
    now, when = timezone.now(), _label(period, timetable)
    if period.start <= now:
        raise CalendarError(Reason.PASSED, f"{when} has already passed.")
    _check_in_sight(period.start)
    if not timetable.is_open(period):
        raise CalendarError(Reason.CLOSED, f"{when} is outside the hours in which the shop takes meetings.")
    if with_notice and period.start < now + timetable.notice:
        hours = timetable.notice // timedelta(hours=1)
        raise CalendarError(Reason.TOO_SOON, f"{when} is too soon: meetings need {hours} hours' notice.")


def check_untaken(
    period: Period, timetable: Timetable, elsewhere: Iterable[Period], *, attendee: str, moving: int | None
) -> None:
    """`elsewhere` is what the connected calendars hold, read beforehand so that no lock waits on them."""
    when = _label(period, timetable)
    if any(meeting.start == period.start for meeting in agenda.meetings(attendee, period.start, period.end)):
        raise CalendarError(Reason.ALREADY_BOOKED, f"{attendee} already has a meeting at {when}.")
    busy = [*elsewhere, *_promised(period.widened(timetable.buffer), attendee, moving)]
    if not _clear([period], busy, timetable):
        raise CalendarError(Reason.TAKEN, f"{when} is taken.")


def _search_period(start: datetime | None, end: datetime | None) -> Period:
    now = timezone.now()
    if start and end and end <= start:
        raise CalendarError(Reason.INVALID, "The end of the search must come after its start.")
    start = max(start or now, now)
    _check_in_sight(start)
    end = max(end or start + USUAL_SEARCH, start)
    if end - start > LONGEST_SEARCH:
        raise CalendarError(Reason.INVALID, f"A search covers {LONGEST_SEARCH.days} days at most.")
    return Period.between(start, end)


def _check_in_sight(moment: datetime) -> None:
    if moment > timezone.now() + FURTHEST_AHEAD:
        raise CalendarError(Reason.INVALID, f"{moment:%Y-%m-%d} is more than five years away.")


def _promised(within: Period, attendee: str, moving: int | None) -> list[Period]:
    meetings = _meetings(within.start, within.end, moving or 0)
    holds = _holds(within.start, within.end, attendee.lower(), timezone.now())
    return [Period(*row) for row in (*meetings, *holds)]


@prepared
def _meetings(start: datetime, end: datetime, but: int) -> QuerySet[Meeting, tuple[datetime, datetime]]:
    booked = Meeting.objects.filter(status=Meeting.Status.BOOKED, start__lt=end, end__gt=start)
    return booked.exclude(pk=but).values_list("start", "end")


@prepared
def _holds(
    start: datetime, end: datetime, but_for: str, now: datetime
) -> QuerySet[CalendarChange, tuple[datetime, datetime]]:
    held = CalendarChange.objects.holding(now).filter(start__lt=end, end__gt=start)
    return held.exclude(attendee=but_for).values_list("start", "end")


def _clear(slots: list[Period], busy: Iterable[Period], timetable: Timetable) -> list[Period]:
    """The slots are of one length and in order, so those that a busy time overlaps lie together."""
    clear = list(slots)
    for period in (period.widened(timetable.buffer) for period in busy):
        first = bisect_right(clear, period.start, key=attrgetter("end"))
        del clear[first : bisect_left(clear, period.end, key=attrgetter("start"))]
    return clear


def _label(period: Period, timetable: Timetable) -> str:
    return f"{period.start.astimezone(timetable.zone):%Y-%m-%d %H:%M} ({timetable.zone.key})"
