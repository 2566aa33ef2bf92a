"""Quantities that a mail implies: "one for each of our 12 desks", "half of them blue", "a pair of"."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from knowledge.catalogue import lexicon
from knowledge.catalogue.counting import QUANTITY_LIMIT, count_of
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.phrases import Phrase

PAIR = "forms.pair"


def work_out(phrases: Sequence[Phrase], is_known: Callable[[Word], bool]) -> None:
    """Gives each phrase the quantity that its words come to."""
    groups = {at: size for at, phrase in enumerate(phrases) if (size := _group_size(phrase, is_known))}
    for at, phrase in enumerate(phrases):
        is_shared = phrase.per or (phrase.each and phrase.words and phrase.quantity in (None, 1))
        if is_shared and not phrase.unwanted and (size := _group_for(at, phrases, groups)):
            phrase.quantity = min(size * (phrase.quantity or 1), QUANTITY_LIMIT)
            phrase.refers_back = phrase.refers_back or not phrase.words
    halves = [phrase for phrase in phrases if phrase.half and not phrase.quantity]
    if len(halves) == 2:
        whole = next((p for p in reversed(phrases) if p.quantity and p.start < halves[0].start), None)
        if whole and whole.quantity and whole.quantity % 2 == 0:
            halves[0].quantity = halves[1].quantity = whole.quantity // 2
            whole.is_halved = True


def _group_size(phrase: Phrase, is_known: Callable[[Word], bool]) -> int | None:
    """How many people, rooms or vans the customer has, if that is what the phrase tells."""
    if phrase.per or phrase.refused or phrase.refers_back:
        return None
    if (phrase.quantity or 0) > 1:
        return phrase.quantity if phrase.unwanted or not any(map(is_known, phrase.words)) else None
    inside = (count_of(number) for number, noun in pairwise(phrase.words) if noun.is_plural)
    return phrase.owned or (
        next(filter(None, inside), None) if phrase.unwanted or not phrase.direct else None
    )


def _group_for(at: int, phrases: Sequence[Phrase], groups: dict[int, int]) -> int | None:
    """The group of that name, or else the one right after "for each", or else the nearest before."""
    phrase = phrases[at]
    if phrase.per and phrase.per.role != "for_each":
        for place, size in groups.items():
            if any(word.token.term == phrase.per.token.term for word in phrases[place].words):
                return size
        if (phrase.quantity or 1) > 1 and phrase.per.role != "each":
            return None  # "10 helmets per courier" may say how to send them
    after = next((place for place in range(at, len(phrases)) if not phrases[place].per), at)
    if after in groups and phrases[after].unwanted and phrases[after].sentence == phrase.sentence:
        return groups[after]
    before = [place for place in groups if place < at]
    return groups[before[-1]] if before else next(iter(groups.values()), None) if phrase.per else None


def is_two(phrase: Phrase, named: Sequence[Word]) -> bool:
    """A pair of mirrors is two of the product with these words in its name, and a pair of gloves is one."""
    opens_with_pair = PAIR in phrase.words[0].meanings
    if phrase.quantity not in (None, 1) or not (opens_with_pair or phrase.as_pair):
        return False
    paired = {PAIR, "forms.set", *lexicon.things_listed("paired")}
    others = (*phrase.words[opens_with_pair:], *named)
    return not any((word.meanings | word.compound) & paired for word in others)
