"""Finds the pieces of a text: at each token, the first rule that fits."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import time

from agents.scheduler.grammar import zones
from agents.scheduler.grammar.clocks import read_clock
from agents.scheduler.grammar.day_rules import (
    day_of_month,
    end_of_period,
    from_today,
    is_day,
    named_month,
    named_weekday,
    numeric_date,
)
from agents.scheduler.grammar.hour_rules import range_of_hours, time_of_day
from agents.scheduler.grammar.said import Piece, Said, ends_phrase
from agents.scheduler.grammar.tokens import Token, Tokens


def pieces(tokens: Tokens) -> Iterator[Piece]:
    index, previous = 0, None
    while index < len(tokens):
        piece = next(filter(None, (rule(tokens, index) for rule in _RULES)), None)
        if piece := piece or _another_like(previous, tokens, index):
            yield piece
            previous = piece
        index = piece.end if piece else index + 1


def _part(value: str) -> tuple[time, time]:
    since, until = value.split("-")
    return time.fromisoformat(since), time.fromisoformat(until)


_PHRASES: dict[str, Callable[[str], Said]] = {
    "offset": lambda value: {"offset": int(value)},
    "week": lambda value: {"week": int(value)},
    "months_ahead": lambda value: {"months_ahead": int(value)},
    "within": lambda value: {"within": int(value)},
    "part": lambda value: {"part": _part(value)},
    "today_part": lambda value: {"offset": 0, "part": _part(value)},
    "week_of": lambda _: {"week_of": True},
    "days_later": lambda value: {"days_later": int(value)},
    "same_time": lambda _: {"same_time": True},
    "same_day": lambda _: {"same_day": True},
    "zone": lambda value: {"zone": value},
    "my_time": lambda _: {"zone": zones.MINE},
    "your_time": lambda _: {"zone": zones.THE_SHOPS},
}


def _phrase(tokens: Tokens, index: int) -> Piece | None:
    if tokens.at(index).has("part_after_weekday") and tokens.at(index - 1).has("weekday"):
        return Piece({"part": _part(tokens.at(index).meanings["part_after_weekday"])}, index, index + 1)
    if tokens.at(index).has("week_after_weekday") and tokens.at(index - 1).has("weekday"):
        return Piece({"days_later": 7}, index, index + 1)
    for kind, value in tokens.at(index).meanings.items():
        if kind in _PHRASES:
            return Piece(_PHRASES[kind](value), index, index + 1)
    return None


def _zone(tokens: Tokens, index: int) -> Piece | None:
    token, following = tokens.at(index), tokens.at(index + 1)
    if token.has("time_before") and following.has("place", "abbreviation"):
        return Piece({"zone": _zone_of(following)}, index, index + 2)
    if token.has("place", "abbreviation") and following.has("time_after"):
        return Piece({"zone": _zone_of(token)}, index, index + 2)
    before = tokens.at(index - 1)
    if token.has("abbreviation"):
        plainly = token.raw.isupper() and token.text not in zones.ALSO_WORDS and len(token.text) > 2
        return Piece({"zone": _zone_of(token)}, index, index + 1, sure=plainly or before.has("based_in"))
    after_hour = before.has("meridiem", "clock", "hour", "number", "after_hour") and not token.opens_line
    if after_hour and token.has("of", "based_in") and following.has("place"):
        return Piece({"zone": _zone_of(following)}, index, index + 2, sure=False)
    if after_hour and token.has("here"):
        return Piece({"zone": zones.MINE}, index, index + 1, sure=False)
    if token.has("place") and (after_hour or before.raw == "("):
        return Piece({"zone": _zone_of(token)}, index, index + 1, sure=False)
    return None


def _zone_of(token: Token) -> str:
    return token.meanings.get("place") or token.meanings["abbreviation"]


def _another_like(previous: Piece | None, tokens: Tokens, index: int) -> Piece | None:
    """The bare number in “at 3 or 4”, “from 3 to 4” and “dia 9 ou 10”."""
    if previous is None or previous.end != index - 1 or not tokens.at(index - 1).has("or", "to", "dash"):
        return None
    if not tokens.at(index).has("number") or not ends_phrase(tokens.at(index + 1)):
        return None
    if "clock" in previous.said and (clock := read_clock(tokens, index)):
        return Piece({"clock": replace(clock, marked=True)}, index, clock.end)
    if "day" in previous.said and is_day(tokens.at(index)) and tokens.at(index).has("digits"):
        return Piece(previous.said | {"day": tokens.at(index).number("number")}, index, index + 1)
    return None


_RULES = (
    numeric_date,
    from_today,
    day_of_month,
    end_of_period,
    named_month,
    named_weekday,
    range_of_hours,
    time_of_day,
    _zone,
    _phrase,
)
