"""The smallest things that a mail says about time: a weekday, a date, an hour, a zone."""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from datetime import time
from typing import Literal, TypedDict, cast

from agents.scheduler.grammar import zones
from agents.scheduler.grammar.clocks import Clock, read_clock, read_range
from agents.scheduler.grammar.tokens import Token, Tokens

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
    weeks_later: int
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


def pieces(tokens: Tokens) -> Iterator[Piece]:
    index, previous = 0, None
    while index < len(tokens):
        piece = next(filter(None, (rule(tokens, index) for rule in _RULES)), None)
        if piece := piece or _another_like(previous, tokens, index):
            yield piece
            previous = piece
        index = piece.end if piece else index + 1


def _ends_phrase(token: Token) -> bool:
    """False for the unknown word, probably a noun, in “at 12 Main Street” and “as 3 cadeiras”."""
    return bool(token.meanings) and not token.has("unit", "goods", "option", "of", "ignore")


def _pair(value: str) -> tuple[int, int]:
    first, last = value.split("-")
    return int(first), int(last)


def _is_day(token: Token) -> bool:
    return token.has("number") and 1 <= token.number("number") <= 31


def _past_nth(tokens: Tokens, index: int) -> int:
    return index + (tokens.at(index).joined and tokens.at(index).has("nth"))


def _month_after(tokens: Tokens, index: int) -> tuple[Said, int] | None:
    index = index + 1 if tokens.at(index).text == "/" else tokens.skip(index, "of", "dash")
    if not tokens.at(index).has("month"):
        return None
    return _with_year({"month": tokens.at(index).number("month")}, tokens, index + 1)


def _with_year(said: Said, tokens: Tokens, index: int) -> tuple[Said, int]:
    year = tokens.at(after := tokens.skip(index, "of", "comma"))
    if year.has("digits") and 2000 <= year.number("digits") < 2100:
        return said | {"year": year.number("digits")}, after + 1
    return said, index


def _numeric_date(tokens: Tokens, index: int) -> Piece | None:
    token = tokens.at(at := tokens.skip(index, "day"))
    if not token.has("iso", "date"):
        return None
    numbers = [int(part) for part in re.split(r"\D", token.text)]
    if token.has("iso"):
        return Piece({"year": numbers[0], "month": numbers[1], "day": numbers[2]}, index, at + 1)
    said: Said = {"numeric": (numbers[0], numbers[1])}
    if len(numbers) == 3:
        said["year"] = numbers[2] + (2000 if numbers[2] < 100 else 0)
    a_fraction = len(token.text) == 3 and at == index and not _ends_phrase(tokens.at(at + 1))
    return Piece(said, index, at + 1, sure=not a_fraction)


def _day_of_month(tokens: Tokens, index: int) -> Piece | None:
    lead, token = tokens.at(index), tokens.at(at := tokens.skip(index, "day", "maybe_day"))
    if token.has("day_in_words") and (month := _month_after(tokens, at + 1)):
        return Piece(month[0] | {"day": token.number("day_in_words")}, index, month[1])
    if not _is_day(token):
        return None
    said: Said = {"day": token.number("number")}
    end = _past_nth(tokens, at + 1)
    if month := _month_after(tokens, end):
        return Piece(said | month[0], index, month[1])
    # "9 or 10 March": the month is read again with the second day.
    other = tokens.skip(end + 1, "day", "maybe_day")
    listed = tokens.at(end).has("or", "and", "to", "dash") and _is_day(tokens.at(other))
    if listed and (month := _month_after(tokens, _past_nth(tokens, other + 1))):
        return Piece(said | month[0], index, end)
    if lead.has("day"):
        return Piece(said, index, end, sure=token.has("digits"))
    if end > at + 1:
        return Piece(said, index, end, sure=_ends_phrase(tokens.at(end)) or tokens.at(end).has("of"))
    clock = read_clock(tokens, at)
    if not token.has("digits") or (clock and clock.end > end) or tokens.at(end).has("dash"):
        return None
    if tokens.at(end).has("filler") and tokens.at(end + 1).has("part") and token.number("number") <= 12:
        return None  # "terça 3 da tarde"
    before = tokens.at(index - 2 if tokens.at(index - 1).raw in ("(", ",") else index - 1)
    if before.has("weekday", "short_weekday") and (tokens.at(end).meanings or before is tokens.at(index - 1)):
        return Piece(said, index, end, sure=False)
    return Piece(said, index, end, sure=_ends_phrase(tokens.at(end))) if lead.has("maybe_day") else None


def _month(tokens: Tokens, index: int) -> Piece | None:
    token = tokens.at(index)
    if not token.has("month"):
        return None
    said: Said = {"month": token.number("month")}
    at = index + 1 + (tokens.at(index + 1).has("filler") and _past_nth(tokens, index + 3) > index + 3)
    clock = read_clock(tokens, at)
    if tokens.at(at).has("digits") and _is_day(tokens.at(at)) and not (clock and clock.marked):
        said, end = _with_year(
            said | {"day": tokens.at(at).number("digits")}, tokens, _past_nth(tokens, at + 1)
        )
        return Piece(said, index, end)
    if tokens.at(index + 1).has("day_in_words") and token.raw[0].isupper():
        return Piece(said | {"day": tokens.at(index + 1).number("day_in_words")}, index, index + 2)
    if tokens.at(index - 1).has("in"):
        said, end = _with_year(said, tokens, index + 1)
        return Piece(said, index, end)
    return None


def _end_of_period(tokens: Tokens, index: int) -> Piece | None:
    """“Early next week”, “fim de março”: these words say nothing without the week or the month."""
    token = tokens.at(index)
    if not token.has("stretch", "month_part"):
        return None
    at = index + 1
    while tokens.at(at).has("filler", "dash") and not tokens.at(at).has("week"):
        at += 1
    period = tokens.at(at)
    if token.has("month_part") and period.has("month", "months_ahead"):
        said: Said = {"month_part": _pair(token.meanings["month_part"])}
        if period.has("month"):
            return Piece(said | {"month": period.number("month")}, index, at + 1)
        return Piece(said | {"months_ahead": period.number("months_ahead")}, index, at + 1)
    if token.has("stretch") and (period.has("week") or not token.has("month_part")):
        return Piece({"stretch": _pair(token.meanings["stretch"])}, index, index + 1)
    return None


def _weekday(tokens: Tokens, index: int) -> Piece | None:
    lead, token = tokens.at(index), tokens.at(at := tokens.skip(index, *WHICH))
    if not token.has("weekday", "short_weekday"):
        return None
    said: Said = {"weekday": token.number("weekday" if token.has("weekday") else "short_weekday")}
    end = at + 1
    if at == index and tokens.at(end).has(*WHICH) and not tokens.at(end).has("this"):
        lead, end = tokens.at(end), end + 1
    if which := next((which for which in WHICH if lead.has(which)), None):
        said["which"] = which
    if token.has("ordinal") and tokens.at(end).has("option"):  # "a segunda opção"
        return None
    return Piece(said, index, end, sure=token.has("weekday") or "which" in said)


def _from_today(tokens: Tokens, index: int) -> Piece | None:
    count, unit = tokens.at(index + 1), tokens.at(index + 2)
    if not (tokens.at(index).has("in") and count.has("number") and unit.has("unit")):
        return None
    if count.number("number") > 90:
        return None
    number = count.number("number")
    return Piece({"offset": number} if unit.number("unit") == 1 else {"week": number}, index, index + 3)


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
    "weeks_later": lambda value: {"weeks_later": int(value)},
    "same_time": lambda _: {"same_time": True},
    "same_day": lambda _: {"same_day": True},
    "zone": lambda value: {"zone": value},
    "my_time": lambda _: {"zone": zones.MINE},
    "your_time": lambda _: {"zone": zones.THE_SHOPS},
}


def _phrase(tokens: Tokens, index: int) -> Piece | None:
    if tokens.at(index).has("part_after_weekday") and tokens.at(index - 1).has("weekday"):
        return Piece({"part": _part(tokens.at(index).meanings["part_after_weekday"])}, index, index + 1)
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
    after_hour = before.has("meridiem", "clock", "hour", "digits") and not token.opens_line
    if after_hour and token.has("of", "based_in") and following.has("place"):
        return Piece({"zone": _zone_of(following)}, index, index + 2, sure=False)
    if token.has("place") and (after_hour or before.raw == "("):
        return Piece({"zone": _zone_of(token)}, index, index + 1, sure=False)
    return None


def _zone_of(token: Token) -> str:
    return token.meanings.get("place") or token.meanings["abbreviation"]


def _hours(tokens: Tokens, index: int) -> Piece | None:
    lead = tokens.at(index)
    if found := read_range(tokens, index):
        first, last = found
        if not _month_after(tokens, last.end) and not _is_a_move(tokens, index):
            sure = (
                first.marked or last.marked or (first.end > index + 1 and _ends_phrase(tokens.at(last.end)))
            )
            return Piece({"hours": found, "between": lead.has("between")}, index, last.end, sure=sure)
    clock = read_clock(tokens, tokens.skip(index, "at", "from", *BOUNDS))
    if clock and tokens.at(clock.end).has("onwards") and (clock.marked or lead.has("at", "from")):
        return Piece({"hours": (clock, None)}, index, clock.end + 1)
    limits = lead.has(*BOUNDS, "since_hour") and not _is_a_move(tokens, index)
    if limits and (clock := read_clock(tokens, index + 1)):
        if _day_of_month(tokens, index + 1) or tokens.at(clock.end).has("unit"):
            return None
        hours = (clock, None) if lead.has("after", "since", "since_hour") else (None, clock)
        return Piece(
            {"hours": hours}, index, clock.end, sure=clock.marked or _ends_phrase(tokens.at(clock.end))
        )
    return None


def _is_a_move(tokens: Tokens, index: int) -> bool:
    """“Move it from 3 to 4” names two times, not a range."""
    since_the_verb = _since_move(tokens, index)
    if since_the_verb is None or not tokens[index].has("from"):
        return False
    return not any(token.has("towards") for token in since_the_verb)


def _since_move(tokens: Tokens, index: int) -> list[Token] | None:
    """The words since a verb of moving, if one came shortly before."""
    for verb in range(index - 1, index - 9, -1):
        if tokens.at(verb).has("stop"):
            break
        if tokens.at(verb).has("move"):
            return tokens[verb + 1 : index]
    return None


def _clock(tokens: Tokens, index: int) -> Piece | None:
    lead = tokens.at(index)
    clock = read_clock(tokens, at := tokens.skip(index, "at"))
    if clock is None or (not clock.marked and _month_after(tokens, _past_nth(tokens, at + 1))):
        return None
    following = tokens.at(clock.end)
    if lead.has("at"):
        a_word = not tokens.at(at).has("digits", "clock")
        if a_word and not clock.marked and not following.meanings:  # "a la una" but "a una reunión"
            return None
        sure = clock.marked or clock.end > at + 1 or _ends_phrase(following)
        return (
            Piece({"clock": clock}, index, clock.end, sure=sure) if sure or not lead.has("maybe_at") else None
        )
    moved = tokens.at(index - 1).has("towards", "from") and _since_move(tokens, index) is not None
    if moved and tokens.at(index).has("digits") and _ends_phrase(following):  # "move it to 4"
        return Piece({"clock": clock}, index, clock.end)
    if clock.marked and (clock.meridiem is not None or not tokens.at(index - 1).has("duration")):
        return Piece({"clock": clock}, index, clock.end)
    other = read_clock(tokens, clock.end + 1) if following.has("or") else None
    if other and other.marked:  # "3 or 4pm"
        return Piece({"clock": clock}, index, clock.end)
    with_part = tokens.at(tokens.skip(clock.end, "filler")).has("part") or following.has("part")
    if with_part and not tokens.at(index - 1).has("duration") and clock.hour > 1:  # "3 da tarde"
        return Piece({"clock": clock}, index, clock.end)
    if tokens.at(index).has("clock") or (
        clock.end > index + 1 and tokens.at(index - 1).has("weekday", "offset")
    ):
        return Piece({"clock": clock}, index, clock.end, sure=False)
    return None


def _another_like(previous: Piece | None, tokens: Tokens, index: int) -> Piece | None:
    """The bare number in “at 3 or 4”, “from 3 to 4” and “dia 9 ou 10”."""
    if previous is None or previous.end != index - 1 or not tokens.at(index - 1).has("or", "to", "dash"):
        return None
    if not tokens.at(index).has("number") or not _ends_phrase(tokens.at(index + 1)):
        return None
    if "clock" in previous.said and (clock := read_clock(tokens, index)):
        return Piece({"clock": replace(clock, marked=True)}, index, clock.end)
    if "day" in previous.said and _is_day(tokens.at(index)) and tokens.at(index).has("digits"):
        return Piece(previous.said | {"day": tokens.at(index).number("number")}, index, index + 1)
    return None


_RULES = (
    _numeric_date,
    _from_today,
    _day_of_month,
    _end_of_period,
    _month,
    _weekday,
    _hours,
    _clock,
    _zone,
    _phrase,
)
