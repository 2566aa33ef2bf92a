"""The smallest things that a mail says about time: a weekday, a date, an hour, a zone."""

from collections.abc import Set
from dataclasses import dataclass
from datetime import time
from typing import Literal, TypedDict, cast

from agents.scheduler.grammar.clocks import Clock
from agents.scheduler.grammar.tokens import Token

Which = Literal["this", "coming", "following", "gone"]
Bound = Literal["after", "since", "before", "until"]
WHICH: tuple[Which, ...] = ("this", "coming", "following", "gone")
BOUNDS: tuple[Bound, ...] = ("after", "since", "before", "until")


class Said(TypedDict, total=False):
    weekday: int
    which: Which
    day: int
    month: int
    year: int
    numeric: tuple[int, int]  # day and month, in an order yet to be settled
    offset: int
    week: int
    week_of: bool
    days_later: int  # than the day named: “a week from Friday”, “the next day”
    borrowed: bool  # the day is that of something else, like the train by which they come
    months_ahead: int
    within: int
    stretch: tuple[int, int]
    month_part: tuple[int, int]
    bound: Bound
    through: "Said"  # the last day of a range
    same_day: bool
    clock: Clock
    hours: tuple[Clock | None, Clock | None]
    between: bool
    whole: bool  # all of the range is to be booked
    part: tuple[time, time]
    same_time: bool
    zone: str


DAY_KEYS = frozenset(
    {"weekday", "day", "month", "numeric", "offset", "week", "months_ahead", "within", "stretch", "same_day"}
)
HOUR_KEYS = frozenset({"clock", "hours", "same_time"})


def only(said: Said, keys: Set[str]) -> Said:
    return cast(Said, {key: value for key, value in said.items() if key in keys})


@dataclass
class Piece:
    said: Said
    start: int
    end: int
    sure: bool = True  # otherwise it counts only beside another piece


def ends_phrase(token: Token) -> bool:
    """False for the unknown word, probably a noun, in “at 12 Main Street” and “as 3 cadeiras”."""
    return bool(token.meanings) and not token.has("unit", "goods", "option", "of", "ignore")
