"""Each rule reads one way of naming days, if it begins at the given token."""

import re

from agents.scheduler.grammar.clocks import read_clock
from agents.scheduler.grammar.said import WHICH, Piece, Said, ends_phrase
from agents.scheduler.grammar.tokens import Token, Tokens


def numeric_date(tokens: Tokens, index: int) -> Piece | None:
    token = tokens.at(at := tokens.skip(index, "day"))
    if not token.has("iso", "date"):
        return None
    numbers = [int(part) for part in re.split(r"\D", token.text)]
    if token.has("iso"):
        return Piece({"year": numbers[0], "month": numbers[1], "day": numbers[2]}, index, at + 1)
    said: Said = {"numeric": (numbers[0], numbers[1])}
    if len(numbers) == 3:
        said["year"] = numbers[2] + (2000 if numbers[2] < 100 else 0)
    a_fraction = len(token.text) == 3 and at == index and not ends_phrase(tokens.at(at + 1))
    return Piece(said, index, at + 1, sure=not a_fraction)


def day_of_month(tokens: Tokens, index: int) -> Piece | None:
    lead, token = tokens.at(index), tokens.at(at := tokens.skip(index, "day", "maybe_day"))
    if token.has("day_in_words") and (month := month_after(tokens, at + 1)):
        return Piece(month[0] | {"day": token.number("day_in_words")}, index, month[1])
    if token.has("day_in_words") and tokens.at(at + 1).has("at") and not token.has("ordinal"):
        return Piece({"day": token.number("day_in_words")}, index, at + 1, sure=False)  # "the ninth at 3"
    if not is_day(token):
        return None
    said: Said = {"day": token.number("number")}
    end = past_nth(tokens, at + 1)
    if month := month_after(tokens, end):
        return Piece(said | month[0], index, month[1])
    # "9 or 10 March": the month is read again with the second day.
    other = tokens.skip(end + 1, "day", "maybe_day")
    listed = tokens.at(end).has("or", "and", "to", "dash") and is_day(tokens.at(other))
    if listed and (month := month_after(tokens, past_nth(tokens, other + 1))):
        return Piece(said | month[0], index, end)
    if lead.has("day"):
        return Piece(said, index, end, sure=token.has("digits"))
    if end > at + 1:
        return Piece(said, index, end, sure=ends_phrase(tokens.at(end)) or tokens.at(end).has("of"))
    clock = read_clock(tokens, at)
    if not token.has("digits") or (clock and clock.end > end) or tokens.at(end).has("dash"):
        return None
    if tokens.at(end).has("filler") and tokens.at(end + 1).has("part") and token.number("number") <= 12:
        return None  # "terça 3 da tarde"
    before = tokens.at(index - 2 if tokens.at(index - 1).raw in ("(", ",") else index - 1)
    if before.has("weekday", "short_weekday") and (tokens.at(end).meanings or before is tokens.at(index - 1)):
        return Piece(said, index, end, sure=False)
    return Piece(said, index, end, sure=ends_phrase(tokens.at(end))) if lead.has("maybe_day") else None


def named_month(tokens: Tokens, index: int) -> Piece | None:
    token = tokens.at(index)
    if not token.has("month"):
        return None
    said: Said = {"month": token.number("month")}
    at = index + 1 + (tokens.at(index + 1).has("filler") and past_nth(tokens, index + 3) > index + 3)
    clock = read_clock(tokens, at)
    if tokens.at(at).has("digits") and is_day(tokens.at(at)) and not (clock and clock.marked):
        said, end = _with_year(
            said | {"day": tokens.at(at).number("digits")}, tokens, past_nth(tokens, at + 1)
        )
        return Piece(said, index, end)
    if tokens.at(index + 1).has("day_in_words") and token.raw[0].isupper():
        return Piece(said | {"day": tokens.at(index + 1).number("day_in_words")}, index, index + 2)
    if tokens.at(index - 1).has("in"):
        said, end = _with_year(said, tokens, index + 1)
        return Piece(said, index, end)
    return None


def end_of_period(tokens: Tokens, index: int) -> Piece | None:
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


def named_weekday(tokens: Tokens, index: int) -> Piece | None:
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


def from_today(tokens: Tokens, index: int) -> Piece | None:
    count, unit = tokens.at(index + 1), tokens.at(index + 2)
    if not (tokens.at(index).has("in") and count.has("number") and unit.has("unit")):
        return None
    if count.number("number") > 90:
        return None
    number = count.number("number")
    return Piece({"offset": number} if unit.number("unit") == 1 else {"week": number}, index, index + 3)


def is_day(token: Token) -> bool:
    return token.has("number") and 1 <= token.number("number") <= 31


def past_nth(tokens: Tokens, index: int) -> int:
    return index + (tokens.at(index).joined and tokens.at(index).has("nth"))


def month_after(tokens: Tokens, index: int) -> tuple[Said, int] | None:
    index = index + 1 if tokens.at(index).text == "/" else tokens.skip(index, "of", "dash")
    if not tokens.at(index).has("month"):
        return None
    return _with_year({"month": tokens.at(index).number("month")}, tokens, index + 1)


def _with_year(said: Said, tokens: Tokens, index: int) -> tuple[Said, int]:
    year = tokens.at(after := tokens.skip(index, "of", "comma"))
    if year.has("digits") and 2000 <= year.number("digits") < 2100:
        return said | {"year": year.number("digits")}, after + 1
    return said, index


def _pair(value: str) -> tuple[int, int]:
    first, last = value.split("-")
    return int(first), int(last)
