"""How long a meeting is to be: “half an hour”, “uma call de 45 min”, “hora y media”."""

from datetime import timedelta
from itertools import takewhile

from agents.scheduler.grammar.roles import Context
from agents.scheduler.grammar.tokens import Token, Tokens
from agents.scheduler.grammar.windows import LONGEST_ASKED

NEAR = 3
_OTHER_THINGS = ("past", "elsewhere", "goods", "arrive")


def length_asked(context: Context) -> int | None:
    """In minutes. Of “15 or 20 minutes”, the longer."""
    lengths, index = [], 0
    while index < len(context.tokens):
        minutes, end = _length(context.tokens, index)
        if minutes and context.is_free(index) and _is_the_meetings(context, index, end):
            lengths.append(minutes)
        index = end
    return max((minutes for minutes in lengths if timedelta(minutes=minutes) <= LONGEST_ASKED), default=None)


def shift_asked(context: Context) -> int | None:
    """In minutes: 60 for “an hour later”, and -30 for “bring it forward half an hour”."""
    index = 0
    while index < len(context.tokens):
        minutes, end = _length(context.tokens, index)
        if minutes and context.is_free(index):
            before, after = context.clause_around(index, end)
            way = next((t for t in (*after[:1], *before) if t.has("later_by", "earlier_by")), None)
            is_verb_or_follows = way is not None and (way.has("move", "sooner") or way in after[:1])
            if way and is_verb_or_follows and not any(t.has(*_OTHER_THINGS) for t in before):
                return minutes if way.has("later_by") else -minutes
        index = end
    return None


def _length(tokens: Tokens, index: int) -> tuple[int, int]:
    """The minutes of a length that begins here, or 0, and the index after it."""
    token = tokens.at(index)
    unit = tokens.at(at := tokens.skip(index + 1, "dash"))
    if token.has("length"):
        minutes, end = token.number("length"), index + 1
    elif token.has("clock") and "h" in token.text:  # "1h30"
        hours, _, rest = token.text.partition("h")
        return int(hours) * 60 + int(rest), index + 1
    elif token.has("number") and unit.has("minute"):
        return token.number("number"), at + 1
    elif token.has("number") and unit.has("hour_long"):
        minutes, end = token.number("number") * 60, at + 1
    else:
        return 0, index + 1
    return (minutes + 30, end + 1) if tokens.at(end).has("and_a_half") else (minutes, end)


def _is_the_meetings(context: Context, start: int, end: int) -> bool:
    """Not “I waited an hour”, “we live 20 minutes away” or “can we start half an hour later?”."""
    before, after = context.clause_around(start, end)
    if any(token.has("in") for token in before[:1]) or any(token.has("past", "move") for token in before):
        return False
    if any(token.has("not_a_length") for token in (*before[:NEAR], *after[:2])):
        return False
    head = next((token for token in after if not token.has("of", "dash")), None)
    if head and _is_unknown(head) and not any(token.has("meeting_noun", "lasts") for token in after[:NEAR]):
        return False  # "the 2 hour battery"
    beside = [token for side in (before, after) for token in takewhile(lambda t: not _is_unknown(t), side)]
    if any(token.has("lasts", "suits", "reserve") for token in beside):
        return True
    telling = [token for token in (*before, *after) if token.has("meeting", "meeting_noun", *_OTHER_THINGS)]
    return bool(telling) and not telling[0].has(*_OTHER_THINGS)


def _is_unknown(token: Token) -> bool:
    return len(token.text) > 2 and not token.meanings
