from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

# Far enough from the ends of the calendar that arithmetic on a date cannot overflow.
YEARS = range(1970, 3000)


@dataclass(frozen=True, order=True)
class Period:
    """A half-open stretch of time.

    Always in UTC: Python compares and adds on the wall clock within any other zone, which is
    wrong across a clock change.
    """

    start: datetime
    end: datetime

    @classmethod
    def between(cls, start: datetime, end: datetime) -> Self:
        return cls(start.astimezone(UTC), end.astimezone(UTC))

    @classmethod
    def lasting(cls, start: datetime, length: timedelta) -> Self:
        return cls(start.astimezone(UTC), start.astimezone(UTC) + length)

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    def overlaps(self, other: "Period") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Period") -> bool:
        return self.start <= other.start and other.end <= self.end

    def widened(self, margin: timedelta) -> "Period":
        return Period(self.start - margin, self.end + margin)
