"""The hours in which the shop takes meetings, as real periods of time."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.db.models import QuerySet

from config.kept import kept
from config.queries import prepared
from knowledge.models import Shop
from scheduling.models import Calendar, ClosedDay, OpeningHours
from scheduling.periods import Period

DEFAULT_HOURS = [(weekday, time(9), time(18)) for weekday in range(5)]
LONGEST_STEP = timedelta(minutes=30)


class Timetable:
    def __init__(self) -> None:
        calendar = Calendar.current()
        self.zone = Shop.current().zone
        self.length = timedelta(minutes=calendar.length_minutes)
        self.buffer = timedelta(minutes=calendar.buffer_minutes)
        self.notice = timedelta(hours=calendar.notice_hours)
        self.hold = timedelta(hours=calendar.hold_hours)
        self._hours = _opening_hours() or DEFAULT_HOURS
        self._closed_days = _closed_days()

    def closure(self, day: date) -> ClosedDay | None:
        return next((closed for closed in self._closed_days if closed.covers(day)), None)

    def open_periods(self, day: date) -> list[Period]:
        """In order, with rows that touch or overlap joined."""
        periods: list[Period] = []
        if self.closure(day):
            return periods
        for weekday, opens, closes in self._hours:
            if weekday != day.weekday():
                continue
            period = Period.between(*(datetime.combine(day, each, self.zone) for each in (opens, closes)))
            if periods and period.start <= periods[-1].end:
                earlier = periods.pop()
                period = Period(earlier.start, max(earlier.end, period.end))
            periods.append(period)
        return periods

    def is_open(self, period: Period) -> bool:
        day = period.start.astimezone(self.zone).date()
        return any(hours.contains(period) for hours in self.open_periods(day))

    def slots(self, within: Period, length: timedelta) -> Iterator[Period]:
        """The times that may be offered, counted from each opening, that start within the period."""
        day, last = (moment.astimezone(self.zone).date() for moment in (within.start, within.end))
        step = min(self.length, LONGEST_STEP)
        while day <= last:
            for hours in self.open_periods(day):
                start = hours.start
                while (end := start + length) <= hours.end:
                    if within.start <= start < within.end:
                        yield Period(start, end)
                    start += step
            day += timedelta(days=1)


@kept(OpeningHours)
@prepared
def _opening_hours() -> QuerySet[OpeningHours, tuple[int, time, time]]:
    return OpeningHours.objects.values_list("weekday", "opens", "closes")


@kept(ClosedDay)
@prepared
def _closed_days() -> QuerySet[ClosedDay]:
    return ClosedDay.objects.all()


@transaction.atomic
def write_down_defaults() -> Calendar:
    """Store the settings and hours that already apply, so that the owner edits them and not an empty form."""
    calendar, _created = Calendar.objects.select_for_update().get_or_create(id=1)
    if not calendar.hours.exists():
        OpeningHours.objects.bulk_create(
            OpeningHours(calendar=calendar, weekday=weekday, opens=opens, closes=closes)
            for weekday, opens, closes in DEFAULT_HOURS
        )
    return calendar
