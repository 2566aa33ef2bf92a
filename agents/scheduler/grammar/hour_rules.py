"""Decides which numbers are times of day, from the words around them."""

from agents.scheduler.grammar.clocks import read_clock, read_range
from agents.scheduler.grammar.day_rules import day_of_month, month_after, past_nth
from agents.scheduler.grammar.said import BOUNDS, Piece, Said, ends_phrase
from agents.scheduler.grammar.tokens import Token, Tokens


def range_of_hours(tokens: Tokens, index: int) -> Piece | None:
    lead = tokens.at(index)
    if found := read_range(tokens, index):
        first, last = found
        if not month_after(tokens, last.end) and not _is_a_move(tokens, index):
            sure = first.marked or last.marked or (first.end > index + 1 and ends_phrase(tokens.at(last.end)))
            said: Said = {
                "hours": found,
                "between": lead.has("between"),
                "whole": _is_reserved(tokens, index),
            }
            return Piece(said, index, last.end, sure=sure)
    clock = read_clock(tokens, tokens.skip(index, "at", "from", *BOUNDS))
    if clock and tokens.at(clock.end).has("onwards") and (clock.marked or lead.has("at", "from")):
        return Piece({"hours": (clock, None)}, index, clock.end + 1)
    limits = lead.has(*BOUNDS, "since_hour") and not _is_a_move(tokens, index)
    if limits and (clock := read_clock(tokens, index + 1)):
        if day_of_month(tokens, index + 1) or tokens.at(clock.end).has("unit"):
            return None
        hours = (clock, None) if lead.has("after", "since", "since_hour") else (None, clock)
        return Piece(
            {"hours": hours}, index, clock.end, sure=clock.marked or ends_phrase(tokens.at(clock.end))
        )
    return None


def time_of_day(tokens: Tokens, index: int) -> Piece | None:
    lead = tokens.at(index)
    clock = read_clock(tokens, at := tokens.skip(index, "at"))
    if clock is None or (not clock.marked and month_after(tokens, past_nth(tokens, at + 1))):
        return None
    following = tokens.at(clock.end)
    if lead.has("at"):
        a_word = not tokens.at(at).has("digits", "clock")
        if a_word and not clock.marked and not following.meanings:  # "a la una" but "a una reunión"
            return None
        sure = clock.marked or clock.end > at + 1 or ends_phrase(following)
        return (
            Piece({"clock": clock}, index, clock.end, sure=sure) if sure or not lead.has("maybe_at") else None
        )
    moved = tokens.at(index - 1).has("towards", "from") and _since_move(tokens, index) is not None
    if moved and tokens.at(index).has("digits") and ends_phrase(following):  # "move it to 4"
        return Piece({"clock": clock}, index, clock.end)
    if clock.marked and (clock.meridiem is not None or not tokens.at(index - 1).has("duration")):
        return Piece({"clock": clock}, index, clock.end)
    other = read_clock(tokens, clock.end + 1) if following.has("or") else None
    if other and other.marked:  # "3 or 4pm"
        return Piece({"clock": clock}, index, clock.end)
    with_part = tokens.at(tokens.skip(clock.end, "filler")).has("part") or following.has("part", "today_part")
    if with_part and not tokens.at(index - 1).has("duration") and clock.hour > 1:  # "3 da tarde"
        return Piece({"clock": clock}, index, clock.end)
    if "h" in lead.meanings.get("clock", "") and tokens.at(index - 1).has("of", "duration"):
        return None  # "uma reunião de 1h30"
    if tokens.at(index).has("clock") or (
        clock.end > index + 1 and tokens.at(index - 1).has("weekday", "offset")
    ):
        return Piece({"clock": clock}, index, clock.end, sure=False)
    return None


def _is_reserved(tokens: Tokens, index: int) -> bool:
    """“Block out Monday 2 to 4”, but not “book me in any time from 2 to 4”."""
    for token in map(tokens.at, range(index - 1, index - 8, -1)):
        if token.has("reserve", "stop", "any_time", "meeting_noun"):
            return token.has("reserve")
    return False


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
