"""The marked words of a mail, grouped by the product that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from knowledge.catalogue.counting import count_of
from knowledge.catalogue.lexicon import OPEN_FAMILIES, Word
from knowledge.catalogue.phrases import Phrase

HARDLY, MARKED, SURELY = 0.1, 0.4, 0.75  # the marker's chances
OPENS, PLAINLY_OPENS = 0.5, 0.95


@dataclass
class Wish:
    words: list[Word]

    @cached_property
    def counts(self) -> list[Word]:
        return [word for word in self.words if word.counts > word.wanted]

    @cached_property
    def described(self) -> list[Word]:
        return [
            word for word in self.words if word.is_telling and word not in self.counts and not _is_one(word)
        ]

    @property
    def scales(self) -> set[str]:
        """What it settles: a colour, a length…"""
        sizes = {word.token.dimension for word in self.described if word.token.number}
        return sizes.union(*(word.families - OPEN_FAMILIES for word in self.described))

    def is_in(self, phrase: Phrase) -> bool:
        return any(word in self.described for word in phrase.words)

    def is_refined_by(self, phrase: Phrase) -> bool:
        """A phrase that only gives its quantity, or says "the smaller one"."""
        if phrase.counted_by in self.counts or (phrase.words and phrase.words[0] in self.counts):
            return True
        return (
            bool(phrase.prefers)
            and phrase.wanted < MARKED
            and any(w.role == phrase.prefers for w in self.words)
        )


def _is_one(word: Word) -> bool:
    """As in "the blue one", or an article."""
    return count_of(word) == 1 and word.token.text.isalpha()


def wishes_in(words: Sequence[Word]) -> list[Wish]:
    runs: list[list[Word]] = []
    for word in (word for word in words if word.wanted + word.counts >= MARKED):
        if not runs or word.opens >= OPENS:
            runs.append([])
        runs[-1].append(word)
    after_and = {
        word for before, word in pairwise(w for w in words if w.role != "the") if before.role == "and"
    }
    wishes: list[Wish] = []
    for wish in map(Wish, runs):
        if wishes and wish.words[0] not in after_and and _goes_on(wishes[-1], wish):
            wishes[-1] = Wish(wishes[-1].words + wish.words)
        else:
            wishes.append(wish)
    return wishes


def _goes_on(last: Wish, wish: Wish) -> bool:
    """Words that name no thing, and contradict nothing, most likely go on describing the last one."""
    if wish.words[0].after_of and all(w.token.kind == "measure" or w.is_form for w in last.described):
        return True  # "2 kilos of walnuts"
    is_a_thing = any(word.is_thing and not (word.is_form or word.is_specific) for word in wish.described)
    is_rival = bool(last.counts and wish.counts) or not last.scales.isdisjoint(wish.scales)
    return not (is_a_thing or is_rival) and wish.words[0].opens < PLAINLY_OPENS
