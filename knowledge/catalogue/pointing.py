"""Quantities that point back at a product named before: "six of the first", "of the serum, two"."""

from collections.abc import Sequence

from knowledge.catalogue import lexicon
from knowledge.catalogue.counting import count_of
from knowledge.catalogue.cutting import Cut
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.wishes import HARDLY, Wish

REACH = 6  # words between "of the serum" and its quantity


def with_counts_pointed(wishes: list[Wish], sentences: Sequence[Cut]) -> list[Wish]:
    """Otherwise a quantity goes to whatever was named last."""
    for sentence in (sentence for sentence in sentences if sentence.phrases):
        ordinals = lexicon.grammar(sentence.phrases[0].language).ordinals
        for at, word in enumerate(sentence.words):
            if not count_of(word) or word.counts < max(HARDLY, word.wanted):
                continue
            pointer = _after(sentence.words[at + 1 :]) or _before(sentence.words[:at])
            target = pointer and _named_by(pointer, wishes, ordinals)
            is_open = target and not any(map(count_of, target.counts))
            if (
                pointer
                and is_open
                and (pointer.token.term in ordinals or not _is_a_wish(word, pointer, wishes))
            ):
                moved = [word, pointer] if pointer.token.term in ordinals else [word]
                wishes = [
                    Wish([w for w in wish.words if w not in moved] + [word] * (wish is target))
                    for wish in wishes
                ]
    return wishes


def _is_a_wish(count: Word, pointer: Word, wishes: list[Wish]) -> bool:
    """Then it may say more than the earlier one: "five of the gravel, black"."""
    return any(pointer in wish.described and wish.words[0] in (count, pointer) for wish in wishes)


def _object(words: Sequence[Word]) -> Word | None:
    """The "shorts" of "of the shorts"."""
    if words and words[0].role == "of":
        return next((word for word in words[1:3] if word.role != "the"), None)
    return None


def _after(words: Sequence[Word]) -> Word | None:
    return _object(words[1:] if words and words[0].is_form else words)


def _before(words: Sequence[Word]) -> Word | None:
    for at in reversed(range(max(len(words) - REACH, 0), len(words))):
        if words[at].counts >= HARDLY:
            return None
        opens_a_clause = not at or words[at - 1].token.kind == "mark" or words[at - 1].role in ("and", "turn")
        if opens_a_clause and (found := _object(words[at:])):
            return found
    return None


def _named_by(pointer: Word, wishes: list[Wish], ordinals: dict[str, int]) -> Wish | None:
    earlier = [wish for wish in wishes if any(w.token.start < pointer.token.start for w in wish.described)]
    if place := ordinals.get(pointer.token.term):
        return earlier[place - (place > 0)] if len(earlier) >= max(place, 2) else None
    same = [
        wish
        for wish in earlier
        if any(word is not pointer and word.token.term == pointer.token.term for word in wish.described)
    ]
    return same[0] if len(same) == 1 and pointer.is_telling else None
