"""Joins neighbouring pieces into mentions: “next Tuesday, the 9th, at 3, my time” is one."""

from dataclasses import dataclass, field

from agents.scheduler.grammar import zones
from agents.scheduler.grammar.pieces import pieces
from agents.scheduler.grammar.said import BOUNDS, DAY_KEYS, HOUR_KEYS, Piece, Said, only
from agents.scheduler.grammar.tokens import Tokens

LONGEST_GAP = 5
_ONE_OF = (HOUR_KEYS, frozenset({"day", "numeric"}), frozenset({"offset", "week"}))


@dataclass
class Mention:
    said: Said
    start: int
    end: int
    sentence: int
    pieces: list[Piece] = field(default_factory=list)

    @property
    def has_day(self) -> bool:
        return not DAY_KEYS.isdisjoint(self.said)

    @property
    def has_hour(self) -> bool:
        return not HOUR_KEYS.isdisjoint(self.said)

    def doubts(self, key: str) -> bool:
        return any(key in piece.said and not piece.sure for piece in self.pieces)


def mentions(tokens: Tokens) -> list[Mention]:
    found: list[Mention] = []
    for piece in pieces(tokens):
        if found and _adjoins(found[-1], piece, tokens):
            found[-1].said |= piece.said
            found[-1].end = piece.end
            found[-1].pieces.append(piece)
        else:
            found.append(
                Mention(piece.said.copy(), piece.start, piece.end, tokens[piece.start].sentence, [piece])
            )
    found = _with_ranges(found, tokens)
    for mention in found:
        _take_bound(mention, tokens)
    return [mention for mention in found if _is_credible(mention)]


def word_before(mention: Mention, tokens: Tokens, *kinds: str) -> int | None:
    """The index of a word of these kinds that leads to the mention, with only small words between."""
    for index in range(mention.start - 1, mention.start - LONGEST_GAP, -1):
        if tokens.at(index).has(*kinds):
            return index
        if not tokens.at(index).has("filler", "from"):
            break
    return None


def _adjoins(mention: Mention, piece: Piece, tokens: Tokens) -> bool:
    gap = tokens[mention.end : piece.start]
    if len(gap) > LONGEST_GAP or not all(token.has("filler", "comma", "dash", "at", "from") for token in gap):
        return False
    if any(token.text == ";" for token in gap):
        return False
    old, new = set(mention.said), set(piece.said)
    if new == {"zone"}:
        # "My time (Lisbon)": the name says more.
        if mention.said.get("zone") == zones.MINE:
            return True
        return "zone" not in old and (piece.sure or mention.has_hour)
    if old & new or any(old & group and new & group for group in _ONE_OF):
        return False
    # In "Monday at 10, Tuesday 9th at 3", a day after a whole time begins the next.
    return not (
        mention.has_day and mention.has_hour and "weekday" in new and any(t.has("comma") for t in gap)
    )


def _with_ranges(found: list[Mention], tokens: Tokens) -> list[Mention]:
    """“Monday to Wednesday” and “entre os dias 8 e 12” become one mention."""
    joined: list[Mention] = []
    for mention in found:
        first = joined[-1] if joined else None
        if first and _is_range(first, mention, tokens):
            shared = only(mention.said, set(mention.said) - {"day", "numeric", "offset", "weekday"})
            first.said = shared | first.said | {"through": mention.said}
            first.end, first.pieces = mention.end, [*first.pieces, *mention.pieces]
        else:
            joined.append(mention)
    return joined


def _is_range(first: Mention, last: Mention, tokens: Tokens) -> bool:
    if not (first.has_day and last.has_day) or first.has_hour or first.sentence != last.sentence:
        return False
    if "clock" in last.said or any(
        token.has("move") for token in tokens[max(first.start - 10, 0) : first.start]
    ):
        return False
    gap = tokens[first.end : last.start]
    if not all(token.has("filler", "to", "and", "dash") for token in gap):
        return False
    joiners = ("and",) if word_before(first, tokens, "between") is not None else ("to", "dash")
    return any(token.has(*joiners) for token in tokens[first.end : last.start + 1])


def _take_bound(mention: Mention, tokens: Tokens) -> None:
    """“After the 15th”, “até sexta”, “from Monday onwards”."""
    index = word_before(mention, tokens, *BOUNDS)
    if not mention.has_day or (index is None and not tokens.at(mention.end).has("onwards")):
        return
    if index is None:
        mention.said["bound"] = "since"
    # With an hour, "until" is a farewell or a postponement: "até terça às 15h!"
    elif not ("clock" in mention.said and tokens[index].has("until")):
        mention.said["bound"] = next(bound for bound in BOUNDS if tokens[index].has(bound))
        mention.said.pop("clock", None)
        mention.start = index


def _is_credible(mention: Mention) -> bool:
    if not (mention.has_day or mention.has_hour or {"part", "zone"} & set(mention.said)):
        return False
    return len(mention.pieces) > 1 or mention.pieces[0].sure
