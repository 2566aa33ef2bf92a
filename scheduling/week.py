"""One week of the calendar, laid out for a page."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from django.utils import timezone

from scheduling.models import CalendarChange, ExternalCalendar, Meeting
from scheduling.periods import Period
from scheduling.timetable import Timetable

DAY_MINUTES = 24 * 60
USUAL_HOURS = (9, 18)


@dataclass(frozen=True)
class Block:
    """Something on a day, placed by minutes on the wall clock."""

    kind: Literal["open", "busy", "hold", "meeting"]
    since: int
    until: int
    title: str = ""
    meeting: Meeting | None = None
    lane: int = 0
    lanes: int = 1

    @property
    def minutes(self) -> int:
        return self.until - self.since

    @property
    def hours(self) -> str:
        return "–".join(f"{minute // 60:02}:{minute % 60:02}" for minute in (self.since, self.until))


@dataclass(frozen=True)
class Day:
    date: date
    is_today: bool
    closed_for: str
    open: list[Block]
    blocks: list[Block]


class Week:
    def __init__(self, day: date | None = None) -> None:
        self._timetable = Timetable()
        self.zone = self._timetable.zone
        self._today = timezone.localdate(timezone=self.zone)
        day = day or self._today
        self.monday = day - timedelta(days=day.weekday())
        self.sunday = self.monday + timedelta(days=6)
        self.previous, self.next = self.monday - timedelta(weeks=1), self.monday + timedelta(weeks=1)
        entries = self._entries(Period.between(self._midnight(self.monday), self._midnight(self.next)))
        self.days = [self._day(self.monday + timedelta(days=step), entries) for step in range(7)]
        # Busy times may last all day, so they do not stretch the grid; they are cut to it.
        shown = [block for day in self.days for block in (*day.open, *day.blocks) if block.kind != "busy"]
        first = min((block.since // 60 for block in shown), default=USUAL_HOURS[0])
        last = max((-(-block.until // 60) for block in shown), default=USUAL_HOURS[1])
        self.hours = range(max(first - 1, 0), min(last + 1, 24))
        self.days = [replace(day, blocks=_side_by_side(self._cut(day.blocks))) for day in self.days]

    def _entries(self, week: Period) -> list[tuple[Period, Block]]:
        within = {"start__lt": week.end, "end__gt": week.start}
        entries = [
            (Period(meeting.start, meeting.end), Block("meeting", 0, 0, str(meeting), meeting))
            for meeting in Meeting.objects.filter(status=Meeting.Status.BOOKED, **within)
        ]
        entries += [
            (Period(hold.start, hold.end), Block("hold", 0, 0, str(hold)))
            for hold in CalendarChange.objects.holding().filter(**within)
        ]
        entries += [
            (Period(*map(datetime.fromisoformat, busy)), Block("busy", 0, 0, calendar.name))
            for calendar in ExternalCalendar.objects.filter(active=True).only("name", "busy")
            for busy in calendar.busy
        ]
        return entries

    def _day(self, day: date, entries: list[tuple[Period, Block]]) -> Day:
        whole = Period.between(self._midnight(day), self._midnight(day + timedelta(days=1)))

        def placed(period: Period, block: Block) -> Block:
            since = 0 if period.start <= whole.start else self._minute(period.start)
            until = DAY_MINUTES if period.end >= whole.end else self._minute(period.end)
            return replace(block, since=since, until=until)

        closure = self._timetable.closure(day)
        return Day(
            date=day,
            is_today=day == self._today,
            closed_for=closure.reason if closure else "",
            open=[placed(period, Block("open", 0, 0)) for period in self._timetable.open_periods(day)],
            blocks=[placed(period, block) for period, block in entries if period.overlaps(whole)],
        )

    def _cut(self, blocks: list[Block]) -> list[Block]:
        top, bottom = self.hours.start * 60, self.hours.stop * 60
        cut = [
            replace(block, since=max(block.since, top), until=min(block.until, bottom)) for block in blocks
        ]
        return [block for block in cut if block.minutes > 0]

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone)

    def _minute(self, moment: datetime) -> int:
        local = moment.astimezone(self.zone)
        return local.hour * 60 + local.minute


def _side_by_side(blocks: list[Block]) -> list[Block]:
    """Blocks that overlap share the width of the day."""
    clusters: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: (block.since, -block.until)):
        if not clusters or all(other.until <= block.since for other in clusters[-1]):
            clusters.append([])
        used = {other.lane for other in clusters[-1] if other.until > block.since}
        clusters[-1].append(replace(block, lane=min(set(range(len(used) + 1)) - used)))
    return [
        replace(block, lanes=1 + max(other.lane for other in cluster))
        for cluster in clusters
        for block in cluster
    ]
