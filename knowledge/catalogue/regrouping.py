"""Brings together what a mail says of each wanted product, which the rules often leave in several phrases."""

from collections.abc import Sequence
from dataclasses import replace

from knowledge.catalogue import sizes
from knowledge.catalogue.counting import count_of
from knowledge.catalogue.cutting import Cut
from knowledge.catalogue.implied import PAIR
from knowledge.catalogue.lexicon import OPEN_FAMILIES, Word
from knowledge.catalogue.parsing import phrases_of, words_of
from knowledge.catalogue.phrases import WORD_LIMIT, Phrase
from knowledge.catalogue.pointing import with_counts_pointed
from knowledge.catalogue.wishes import HARDLY, MARKED, SURELY, Wish, wishes_in

OVERRULES = 0.97  # from this chance on, the marker knows better than "not"


def regrouped(sentences: Sequence[Cut]) -> list[Phrase]:
    """The phrases, after each wish has been gathered into one of them: its anchor."""
    phrases, anchors = phrases_of(sentences), list[Phrase]()
    wishes = wishes_in(words_of(sentences))
    for wish in with_counts_pointed(wishes, sentences):
        for taken in filter(wish.is_in, anchors[-1:]):
            if rest := _split(taken, wish):
                phrases.insert(phrases.index(taken) + 1, rest)
        free = [phrase for phrase in phrases if phrase not in anchors and not _is_worked_out(phrase)]
        if anchor := max(filter(wish.is_in, free), key=_as_anchor, default=None):
            others = [p for p in free if p is not anchor and (wish.is_in(p) or wish.is_refined_by(p))]
            phrases = [phrase for phrase in phrases if phrase not in others]
            _count(anchor, wish, spoken_for=[p.counted_by for p in phrases if _is_worked_out(p)])
            _gather(anchor, others, wish, elsewhere=[phrase for phrase in phrases if phrase is not anchor])
            anchors.append(anchor)
    return [phrase for phrase in phrases if phrase.words or not _is_miscounted(phrase)]


def _is_worked_out(phrase: Phrase) -> bool:
    """The rules know best what to make of "two per room", "make that 8", "20 sqm" and "not the white one"."""
    is_relative = (
        phrase.per
        or phrase.half
        or ((phrase.each or phrase.corrects or phrase.supposed or phrase.is_area) and not phrase.words)
    )
    is_declined = phrase.refused and phrase.wanted < OVERRULES
    return bool(phrase.quantity and is_relative) or phrase.is_only_an_amount or is_declined


def _split(phrase: Phrase, wish: Wish) -> Phrase | None:
    """In "four covers with their four pads", the pads are a line of their own."""
    at = next(at for at, word in enumerate(phrase.words) if word in (*wish.counts, *wish.described))
    rest = [word for word in phrase.words[at:] if word not in wish.counts]
    if not at or not any(word.is_thing or word.is_unknown for word in rest):
        return None
    del phrase.words[at:]
    phrase.find_head()
    for word in rest:
        word.in_tail = False
    rest[0].after_of = False
    start = rest[0].token.start
    return replace(phrase, words=rest, quantity=None, counted_by=None, amount=None, start=start, after="and")


def _as_anchor(phrase: Phrase) -> tuple[bool, ...]:
    """The first phrase that says what the thing is."""
    nouns = [
        word for word in phrase.words if word.wanted >= MARKED and not (word.is_form or word.is_specific)
    ]
    things = [word for word in nouns if word.is_thing and not word.guessed]
    return any(not word.in_tail for word in things), bool(things), any(word.is_unknown for word in nouns)


def _count(anchor: Phrase, wish: Wish, *, spoken_for: list[Word | None]) -> None:
    amount, first = sizes.amount_in(anchor), anchor.words[0]
    anchor.as_pair = any(PAIR in word.meanings and not word.is_plural for word in wish.counts)
    if amounts := [word.token for word in wish.counts if word.token.kind == "measure"]:
        anchor.amount, anchor.quantity = amounts[-1], None
    elif numbers := [word for word in wish.counts if count_of(word) and word not in spoken_for]:
        # The last of the sure ones: of "24 mugs, 12 white and 12 black", the white ones are 12.
        number = max(reversed(numbers), key=lambda w: (count_of(w) != 1, min(w.counts, SURELY)))
        if number is not anchor.counted_by:  # or the rules may have multiplied it: "one each"
            anchor.counted_by, anchor.quantity = number, count_of(number)
    elif amount and first.wanted < MARKED:
        anchor.amount = amount
    elif not anchor.quantity and first.token.dimension in ("g", "ml") and first.counts >= 2 * HARDLY:
        anchor.amount = first.token  # "4 kg sugar"
    elif _is_miscounted(anchor):
        anchor.quantity = anchor.counted_by = None


def _is_miscounted(phrase: Phrase) -> bool:
    number = phrase.counted_by
    if number is None or (_is_worked_out(phrase) and number.wanted < SURELY):
        return False
    return number.counts < max(HARDLY, number.wanted)


def _is_replaced(word: Word, anchor: Phrase, others: list[Phrase]) -> bool:
    """Like the H4 of "The H4 bulbs were wrong. I need H7"."""
    asking = (other for other in others if other.in_request and other.sentence > anchor.sentence)
    later = (own for other in asking for own in other.words if own.wanted >= SURELY)
    return not anchor.in_request and any(_are_rivals(word, own) for own in later)


def _are_rivals(one: Word, other: Word) -> bool:
    if one.token.number and other.token.number:
        is_alike = other.token.dimension in ("", one.token.dimension)
        return is_alike and one.token.number != other.token.number
    return bool(one.families & other.families - OPEN_FAMILIES) and one.meanings.isdisjoint(other.meanings)


def _gather(anchor: Phrase, others: list[Phrase], wish: Wish, *, elsewhere: list[Phrase]) -> None:
    replaced = [word for word in anchor.words if _is_replaced(word, anchor, others)]
    for other in (anchor, *others):
        anchor.direct |= other.direct
        anchor.in_request |= other.in_request
        anchor.in_packs |= any(w.is_form and w.is_plural and PAIR not in w.meanings for w in other.words)
        anchor.prefers = anchor.prefers or other.prefers
        anchor.cues |= other.cues
    own = [w for w in anchor.words if w is not anchor.counted_by and w.token is not anchor.amount]
    words = [word for word in own if word.wanted >= HARDLY or (word in wish.counts and word.is_form)]
    said = {key for word in words for key in (word.token.term, *word.meanings)}
    for word in wish.described:
        if said.isdisjoint((word.token.term, *word.meanings)) and all(word not in p.words for p in elsewhere):
            word.in_tail = not word.is_specific
            words.append(word)
    anchor.words = [word for word in words if word not in replaced][:WORD_LIMIT] or anchor.words
    anchor.plain |= any(word.is_plain for word in wish.words)
    anchor.find_head()
    if anchor.wanted >= SURELY:
        anchor.unwanted = anchor.refused = False
