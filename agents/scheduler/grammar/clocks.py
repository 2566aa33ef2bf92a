"""Times of day: “3pm”, “15h30”, “las cuatro y media”, “between 2 and 4”, “depois das 14h”."""

import re
from dataclasses import dataclass, replace
from datetime import time

from agents.scheduler.grammar.tokens import Token, Tokens

LATEST_BARE_PM = 7  # "at 7" is in the evening, "at 8" in the morning
ROUND_MINUTES = (5, 10, 15, 20, 25)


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
    minutes, index = _minutes_before(tokens, index)
    token, marked = tokens.at(index), bool(minutes)
    in_a_range = tokens.at(index - 1).has("between")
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
    on_the_hour = with_unit and tokens[index + 1].has("sharp")
    index += 1 + with_unit
    if not minutes:
        minutes, after = _minutes_after(tokens, index, in_a_range=in_a_range)
        marked, index = marked or after > index, after
    meridiem = tokens.at(index).number("meridiem") if tokens.at(index).has("meridiem") else None
    if hour > 23:
        return None
    literal = token.text.startswith("0") or (hour == LATEST_BARE_PM and (with_unit or "h" in token.text))
    # "2 horas" and "1h30" are more often lengths of time.
    a_length = (
        meridiem is None and hour < LATEST_BARE_PM and (with_unit or "h" in token.meanings.get("clock", ""))
    )
    marked = (marked or with_unit or meridiem is not None) and (on_the_hour or not a_length)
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


def _minutes_before(tokens: Tokens, index: int) -> tuple[int, int]:
    """“Half past”, “twenty to”, “dez para as”: the minutes, and the index of the hour."""
    token = tokens.at(index)
    if token.has("before_hour"):
        return token.number("before_hour"), index + 1
    at = tokens.skip(index + 1, "minute")
    joiner, hour = tokens.at(at), tokens.at(at + 1)
    named = tokens.skip(at + 1, "filler")
    if not _is_round(token) or tokens.at(index - 1).has("from"):  # "from ten to twelve"
        return 0, index
    if joiner.has("towards") and tokens.at(named).has("named_hour") and not token.has("digits"):
        return -token.number("number"), named  # "vinte para o meio-dia"
    if not (joiner.has("past_hour", "to_hour") and hour.has("number", "named_hour")):
        return 0, index
    if joiner.has("past_hour"):
        return token.number("number"), at + 1
    # "10 to 12" and "ten to twelve people"
    a_range = (token.has("digits") and at == index + 1) or not tokens.at(at + 2).meanings
    return (0, index) if a_range else (-token.number("number"), at + 1)


def _minutes_after(tokens: Tokens, index: int, *, in_a_range: bool) -> tuple[int, int]:
    token, following = tokens.at(index), tokens.at(index + 1)
    if token.has("after_hour"):
        return token.number("after_hour"), index + 1
    if token.has("minus") and _is_round(following):
        return -following.number("number"), index + 2
    if token.has("and") and following.has("number"):
        # "às 3 e 30", "a las nueve y diez"; but not "entre nove e dez", "às 10 e 15h" or "y 5 personas".
        after = tokens.at(index + 2)
        small = _is_round(following) and not in_a_range and after.meanings and not after.has("hour")
        if small or 24 < following.number("number") < 60:
            return following.number("number"), index + 2
    return 0, index


def _is_round(token: Token) -> bool:
    return token.has("number") and token.number("number") in ROUND_MINUTES
