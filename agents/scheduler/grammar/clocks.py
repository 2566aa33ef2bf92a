"""Times of day: “3pm”, “15h30”, “las cuatro y media”, “between 2 and 4”, “depois das 14h”."""

import re
from dataclasses import dataclass, replace
from datetime import time

from agents.scheduler.grammar.tokens import Tokens

LATEST_BARE_PM = 7  # "at 7" is in the evening, "at 8" in the morning


@dataclass(frozen=True)
class Clock:
    hour: int
    minutes: int  # negative for "a quarter to"
    meridiem: int | None  # 0 or 12
    literal: bool  # written as on a 24-hour clock
    marked: bool  # more than a bare number
    end: int  # the index after its last token

    def on_the_clock(self, part: tuple[time, time] | None = None) -> time:
        """`part` is the part of the day that was named with it."""
        hour = self.hour
        if hour <= 12 and self.meridiem is not None:
            hour = hour % 12 + self.meridiem
        elif hour < 12 and part:
            morning = part[0].hour < 12 and hour >= 4
            hour += 0 if morning else 12
        elif 1 <= hour <= LATEST_BARE_PM and not self.literal:
            hour += 12
        return time(*divmod((hour * 60 + self.minutes) % (24 * 60), 60))


def read_clock(tokens: Tokens, index: int) -> Clock | None:
    """Whatever could be a time of day here. The caller decides whether a bare number is one."""
    minutes, marked = 0, False
    if tokens.at(index).has("before_hour"):
        minutes, marked, index = tokens.at(index).number("before_hour"), True, index + 1
    token = tokens.at(index)
    if token.has("named_hour"):
        hour, marked = token.number("named_hour"), True
    elif token.has("clock"):
        hour, minutes = divmod(int(re.sub(r"\D", "", token.text)), 100)
        marked = "." not in token.text  # 3.30 may be a price
    elif token.has("number") and len(token.meanings["number"]) <= 2:
        hour = token.number("number")
    else:
        return None
    with_unit = tokens.at(index + 1).has("hour") and not tokens.at(index + 2).has("place")
    index += 1 + with_unit
    if not minutes:
        minutes, after = _minutes_after(tokens, index)
        marked, index = marked or after > index, after
    meridiem = tokens.at(index).number("meridiem") if tokens.at(index).has("meridiem") else None
    if hour > 23:
        return None
    literal = token.text.startswith("0") or (hour == LATEST_BARE_PM and (with_unit or "h" in token.text))
    # "2 horas" and "1h30" are more often lengths of time.
    a_length = (
        meridiem is None and hour < LATEST_BARE_PM and (with_unit or "h" in token.meanings.get("clock", ""))
    )
    marked = (marked or with_unit or meridiem is not None) and not a_length
    return Clock(hour, minutes, meridiem, literal, marked, tokens.skip(index, "meridiem"))


def read_range(tokens: Tokens, index: int) -> tuple[Clock, Clock] | None:
    joiner = "and" if tokens.at(index).has("between") else "to"
    first = read_clock(tokens, tokens.skip(index, "between", "from", "at"))
    if first is None or not tokens.at(first.end).has(joiner, "dash"):
        return None
    last = read_clock(tokens, first.end + 1)
    if last is None:
        return None
    # In "terça dia 9 às 15h" and "de 9 a las 4", only an opening word or a dash makes a range.
    if not (tokens.at(index).has("between", "from") or first.marked or tokens.at(first.end).has("dash")):
        return None
    if first.meridiem is None and last.meridiem is not None and first.hour % 12 <= last.hour % 12:
        first = replace(first, meridiem=last.meridiem)
    return first, last


def _minutes_after(tokens: Tokens, index: int) -> tuple[int, int]:
    token, following = tokens.at(index), tokens.at(index + 1)
    if token.has("after_hour"):
        return token.number("after_hour"), index + 1
    # "às 3 e 30"; smaller numbers would be the other end of "entre 10 e 12".
    if token.has("and") and following.has("digits") and 24 < following.number("digits") < 60:
        return following.number("digits"), index + 2
    return 0, index
