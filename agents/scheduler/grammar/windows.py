"""A stretch of time that a customer named, as exact or as vague as they left it."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo

from agents.scheduler.grammar.days import Days
from agents.scheduler.grammar.said import Said
from agents.scheduler.grammar.zones import zone_named

LONGEST_MEETING_RANGE = timedelta(hours=1)  # "from 3 to 4" is a meeting; "from 2 to 5" is a choice
LONGEST_ASKED = timedelta(hours=4)  # that a mail's words can book


@dataclass(frozen=True)
class Window:
    days: Days
    zone: str
    at: time | None = None
    since: time = time.min
    until: time = time.max
    same_time: bool = False  # as the meeting being moved
    minutes: int | None = None  # when its end was named too

    @classmethod
    def of(cls, said: Said, days: Days, zone: str) -> "Window":
        part = said.get("part")
        if "clock" in said:
            return cls(days, zone, at=said["clock"].on_the_clock(part))
        since, until = part or (time.min, time.max)
        if "hours" in said:
            first, last = said["hours"]
            since = first.on_the_clock(part) if first else since
            until = last.on_the_clock(part) if last else until
            if until <= since:  # "from 9 to 8", "in the morning, until 1"
                until = until.replace(hour=until.hour + 12) if until.hour < 12 else time.max
            longest = LONGEST_ASKED if said.get("whole") else LONGEST_MEETING_RANGE
            if first and last and not said["between"] and (length := _length(since, until)) <= longest:
                return cls(days, zone, at=since, minutes=length // timedelta(minutes=1))
        return cls(days, zone, since=since, until=until, same_time="same_time" in said)

    @property
    def tzinfo(self) -> tzinfo:
        return zone_named(self.zone)

    @property
    def one_day(self) -> bool:
        return self.days.first is not None and self.days.first == self.days.last

    @property
    def names_hours(self) -> bool:
        return self.at is not None or (self.since, self.until) != (time.min, time.max)

    @property
    def moment(self) -> datetime | None:
        """The one instant that it names, if it does."""
        if self.at is None or self.days.first is None or not self.one_day or self.days.contradictory:
            return None
        return datetime.combine(self.days.first, self.at, self.tzinfo).astimezone(UTC)

    def fits(self, moment: datetime) -> bool:
        return self.fits_day(moment) and self.fits_hour(moment)

    def fits_day(self, moment: datetime) -> bool:
        day, days = moment.astimezone(self.tzinfo).date(), self.days
        return (days.first or day) <= day <= (days.last or day) and day.weekday() in days.weekdays

    def fits_hour(self, moment: datetime) -> bool:
        clock = moment.astimezone(self.tzinfo).time()
        return clock == self.at if self.at is not None else self.since <= clock < self.until

    def doubted(self) -> "Window":
        return replace(self, days=replace(self.days, unsure=True))

    def in_any_week(self) -> "Window":
        """“Thursday”, taken as any Thursday. A dated window stays as it is."""
        if not self.days.floating or self.days.first is None:
            return self
        return replace(self, days=Days(weekdays=frozenset({self.days.first.weekday()})))


def _length(since: time, until: time) -> timedelta:
    return timedelta(hours=until.hour - since.hour, minutes=until.minute - since.minute)
