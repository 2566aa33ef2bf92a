"""Works out which days are meant, counting from the day on which the mail was written."""

import calendar
from dataclasses import dataclass, replace
from datetime import date, timedelta

from agents.scheduler.grammar.said import Said

WEEK = timedelta(weeks=1)
SOON = timedelta(days=120)
RECENT = timedelta(days=90)


@dataclass(frozen=True)
class Days:
    first: date | None = None
    last: date | None = None
    weekdays: frozenset[int] = frozenset(range(7))
    floating: bool = False  # a weekday and no more, which in an answer may mean one of any week
    unsure: bool = False  # another day could be meant
    contradictory: bool = False  # like "Tuesday the 10th" when the 10th is a Wednesday


@dataclass(frozen=True)
class Today:
    day: date
    month_first: bool  # how 3/9 is read
    either_order: bool  # whether writers of this language differ on that
    week_discussed: date | None = None  # any day of the week that the conversation is about

    def days(self, said: Said) -> Days:
        days = self._named(said)
        if "through" in said and days.first:
            return self._range(days, said)
        if days.first is None or days.last is None:
            return days
        if later := timedelta(days=said.get("days_later", 0)):
            days = replace(days, first=days.first + later, last=days.last + later, floating=False)
        return self._bounded(days, said)

    def _bounded(self, days: Days, said: Said) -> Days:
        assert days.first
        assert days.last
        match said.get("bound"):
            case "after":
                return Days(days.last + timedelta(days=1))
            case "since":
                return Days(days.first)
            case "before":
                return Days(self.day, days.first - timedelta(days=1))
            case "until":
                return Days(self.day, days.last)
        return days

    def _range(self, days: Days, said: Said) -> Days:
        assert days.first
        through = said["through"]
        if "weekday" not in through or "day" in through or "numeric" in through:
            return Days(days.first, self._named(through).last)
        length = (through["weekday"] - days.first.weekday()) % 7
        if days.floating:
            return Days(weekdays=frozenset((days.first.weekday() + step) % 7 for step in range(length + 1)))
        return Days(days.first, days.first + timedelta(days=length))

    def _named(self, said: Said) -> Days:
        if "day" in said or "numeric" in said:
            return self._dated(said)
        if "offset" in said:
            day = self.day + timedelta(days=said["offset"])
            return Days(day, day, contradictory=said.get("weekday", day.weekday()) != day.weekday())
        if "week" in said:
            return self._in_week(_monday(self.day) + WEEK * said["week"], said)
        if "month" in said or "months_ahead" in said:
            return self._in_month(said)
        if "weekday" in said:
            return self._weekday(said)
        days = Days(self.day, self.day + timedelta(days=said["within"])) if "within" in said else Days()
        return replace(days, weekdays=_weekdays(said))

    def _in_week(self, monday: date, said: Said) -> Days:
        if "weekday" in said:
            day = monday + timedelta(days=said["weekday"])
            # On a Sunday, "this week" is the one about to begin.
            day += WEEK * (day < self.day and self.day.weekday() >= 5)
            return Days(day, day)
        monday += WEEK * (self.day == monday + timedelta(days=6))
        return Days(monday, monday + timedelta(days=6), _weekdays(said))

    def _in_month(self, said: Said) -> Days:
        year, month = self._month(said)
        since, until = said.get("month_part", (1, 31))
        until = min(until, calendar.monthrange(year, month)[1])
        return Days(date(year, month, since), date(year, month, until), _weekdays(said))

    def _month(self, said: Said) -> tuple[int, int]:
        if "month" in said:
            return said.get("year", self.day.year + (said["month"] < self.day.month)), said["month"]
        return _months_later(self.day, said["months_ahead"])

    def _weekday(self, said: Said) -> Days:
        weekday, which = said["weekday"], said.get("which")
        ahead = (weekday - self.day.weekday()) % 7
        nearest = self.day + timedelta(days=ahead or (0 if which == "this" else 7))
        next_weeks = _monday(self.day) + WEEK + timedelta(days=weekday)
        day = nearest
        # Nobody calls tomorrow "the coming Tuesday".
        if which == "following" or (which == "coming" and ahead == 1):
            day = next_weeks
        elif which is None and self.week_discussed:
            day = max(nearest, _monday(self.week_discussed) + timedelta(days=weekday))
        unsure = which in ("coming", "following") and ahead > 1 and nearest != next_weeks
        return Days(day, day, floating=which is None, unsure=unsure)

    def _dated(self, said: Said) -> Days:
        readings = self._readings(said)
        if not readings:
            return Days(contradictory=True)
        fitting = [day for day in readings if said.get("weekday", day.weekday()) == day.weekday()]
        soon = [day for day in fitting if self.day <= day <= self.day + SOON]
        day = (soon or fitting or readings)[0]
        if said.get("week_of"):
            return self._in_week(_monday(day), said)
        unsure = "numeric" in said and len(set(soon)) > 1
        return Days(day, day, unsure=unsure, contradictory=not fitting)

    def _readings(self, said: Said) -> list[date]:
        """The dates that it could be, likeliest first."""
        if "numeric" in said:
            first, second = said["numeric"]
            orders = (
                [(first, second), (second, first)] if self.month_first else [(second, first), (first, second)]
            )
            dates = [self._in_year(month, day, said) for month, day in orders]
            # The foreign order needs a reason: the usual one is impossible, or the weekday says so.
            if dates[0] and "weekday" not in said and not self.either_order:
                dates = dates[:1]
        elif "month" in said:
            dates = [self._in_year(said["month"], said["day"], said)]
        elif "months_ahead" in said:
            dates = [_date(*_months_later(self.day, said["months_ahead"]), said["day"])]
        else:
            coming = (_date(*_months_later(self.day, months), said["day"]) for months in range(3))
            dates = [next((day for day in coming if day and day >= self.day), None)]
        return [day for day in dates if day]

    def _in_year(self, month: int, day: int, said: Said) -> date | None:
        if "year" in said:
            return _date(said["year"], month, day)
        years = (_date(self.day.year + step, month, day) for step in (-1, 0, 1))
        return next((found for found in years if found and found >= self.day - RECENT), None)


def _weekdays(said: Said) -> frozenset[int]:
    first, last = (said["weekday"],) * 2 if "weekday" in said else said.get("stretch", (0, 6))
    return frozenset(range(first, last + 1))


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _months_later(day: date, months: int) -> tuple[int, int]:
    years, month = divmod(day.month - 1 + months, 12)
    return day.year + years, month + 1


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1970 <= year < 2200 else None
    except ValueError:
        return None
