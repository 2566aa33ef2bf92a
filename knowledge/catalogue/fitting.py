"""Which words a phrase and a product's names have in common, and on which they disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from knowledge.catalogue import sizes, terms
from knowledge.catalogue.lexicon import OPEN_FAMILIES, Word
from knowledge.catalogue.names import Name
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.terms import Token
from knowledge.catalogue.vocabulary import TYPO
from knowledge.models import Product

PART_OF_COMPOUND, BARE_NUMBER, ROUNDED = 0.95, 0.9, 0.75
FIRM = 0.75  # a weaker likeness is a guess


@dataclass(eq=False)
class Fit:
    product: Product
    names: Sequence[Name]  # its name, then its aliases
    asked: dict[Word, float] = field(default_factory=dict)  # the phrase's words that it has, and how surely
    named: dict[Word, float] = field(default_factory=dict)  # its words that the phrase has
    kind: float = 0  # how surely the phrase says what kind of thing it is
    kind_in_tail: float = 0  # the same, after "for" or "with"
    head: float = 0  # how surely that is also what the phrase asks for
    conflicts: list[Word] = field(default_factory=list)  # it has another size, colour or model
    is_opposite: bool = False  # it comes without what the phrase wants it with, or the other way round

    @property
    def score(self) -> float:
        """Good enough for a shortlist."""
        shared = sum(strength * weight(word) for word, strength in self.asked.items())
        return shared + (self.kind + self.head) / 2 - len(self.conflicts) / 4

    @property
    def spare(self) -> list[Word]:
        return [own for own in self.names[0].words if self.named.get(own, 0) < FIRM]

    @property
    def extras(self) -> list[Word]:
        """What sets it apart from the plain kind."""
        return [own for own in self.spare if not own.token.number and not own.lacking]

    @property
    def is_ruled_out(self) -> bool:
        """By a clear conflict: "small" or "two" may mean many things, but not "red" or "28"."""
        return self.is_opposite or any(
            word.wanted >= 0.5
            and not word.in_tail
            and (
                "colour" in word.families
                or any(map(str.isdecimal, word.token.text))
                or word.token.kind == "measure"
            )
            for word in self.conflicts
        )


def weight(word: Word) -> float:
    return (0.5 if word.in_tail or (word.is_form and not word.is_thing) else 1) / word.span


def keys_of(phrase: Phrase) -> set[str]:
    """A name with none of these has nothing in common with the phrase."""
    keys = {joined for _one, _other, joined in joined_words(phrase.words)}
    for word in phrase.words:
        keys.update((word.token.term, word.token.number), word.meanings, word.compound, word.alike)
    return keys


def joined_words(words: Sequence[Word]) -> list[tuple[Word, Word, str]]:
    """People write "web cam" and "HS 300" where the catalogue has no space."""
    return [
        (one, other, terms.stem(one.token.text + (other.token.number or other.token.text)))
        for one, other in pairwise(words)
        if one.token.kind == "word"
    ]


def fit(phrase: Phrase, product: Product, names: Sequence[Name]) -> Fit:
    found = Fit(product, names)
    for name in names:
        for word, own, strength in _pairs(phrase.words, name):
            found.asked[word] = max(strength, found.asked.get(word, 0))
            found.named[own] = max(strength, found.named.get(own, 0))
            if name is names[0] and strength == 1 and (word.after_with or word.lacking) and own.in_tail:
                found.is_opposite |= word.lacking != own.lacking and not (word.compound or own.compound)
            if own in name.heads and word.in_tail:
                found.kind_in_tail = max(found.kind_in_tail, strength)
            elif own in name.heads:
                found.kind = max(found.kind, strength)
                found.head = max(found.head, strength * _is_part_of(phrase.head, word))
    spare = found.spare
    amount = sizes.amount_in(phrase)
    found.conflicts = [
        word
        for word in phrase.words
        if found.asked.get(word, 0) < FIRM
        and _is_ruled_out(word, spare, _counts_parts(word, phrase))
        and not (word.token is amount and sizes.packs_for(amount, [product]))
    ]
    return found


def _is_part_of(head: Word | None, word: Word) -> bool:
    return head is not None and (word is head or bool(word.compound and word.compound == head.compound))


def _pairs(words: Sequence[Word], name: Name) -> list[tuple[Word, Word, float]]:
    pairs, sizes_left = [], [own for own in name.words if own.token.number]
    for word in words:
        if word.token.kind == "word":
            pairs += [(word, own, strength) for own in name.words if (strength := _likeness(word, own))]
        elif comparable := _comparable(word.token, sizes_left):
            # Each number is met once, or 6x6 would fit a 6x4.
            own = max(comparable, key=lambda own: _sameness(word.token, own.token))
            if strength := _sameness(word.token, own.token):
                pairs.append((word, own, strength))
                sizes_left.remove(own)
    for one, other, joined in joined_words(words):
        if joined in name.keys:
            pairs += [(w, own, 1) for own in name.words if own.token.term == joined for w in (one, other)]
    if spaced := [word for word in words if word.token.term in name.keys and len(word.token.term) > 2]:
        for one, other, joined in joined_words(name.words):
            pairs += [(w, own, 1) for w in spaced if w.token.term == joined for own in (one, other)]
    return pairs


def _likeness(asked: Word, named: Word) -> float:
    if not (asked.compound or asked.meanings).isdisjoint(named.compound or named.meanings):
        return TYPO if asked.guessed else 1
    if asked.token.term == named.token.term or not asked.meanings.isdisjoint(named.meanings):
        return TYPO if asked.guessed else PART_OF_COMPOUND if asked.compound or named.compound else 1
    if named.token.kind == "code":
        return BARE_NUMBER if asked.token.text == named.token.dimension and len(asked.token.text) > 1 else 0
    if not asked.alike:
        return 0
    return max(asked.alike.get(key, 0) for key in (named.token.term, *(named.compound or named.meanings)))


def _sameness(one: Token, other: Token) -> float:
    if one.term == other.term:
        return 1
    if one.dimension == other.dimension == "in" and other.number.startswith(f"{one.number}."):
        return ROUNDED  # inches are rounded down in speech
    if sizes.are_about_equal(one, other):
        return ROUNDED
    bare = "number" in (one.kind, other.kind) and "code" not in (one.kind, other.kind)
    return BARE_NUMBER * (
        one.number == other.number and (bare or (one.kind == "number" and len(one.number) > 1))
    )


def _comparable(asked: Token, named: list[Word]) -> list[Word]:
    """A request for 3 m is not met by the 3 of "10m 3 sockets"."""
    if asked.kind == "measure" and any(own.token.dimension == asked.dimension for own in named):
        return [own for own in named if own.token.kind != "number"]
    return named


def _counts_parts(word: Word, phrase: Phrase) -> bool:
    """The 3 of "3 seater" and "de 3 lugares" says nothing against 84 inches."""
    following = next((other for one, other in pairwise(phrase.words) if one is word), None)
    is_noun = following and following.token.kind == "word" and not following.after_of
    return bool(
        following
        and is_noun
        and following is not phrase.head
        and (word.after_of or not following.is_specific)
    )


def _is_ruled_out(word: Word, spare: list[Word], counts_parts: bool) -> bool:
    token = word.token
    if token.kind == "number":
        rivals = (own.token.kind == "number" if counts_parts else own.token.number for own in spare)
        return not word.in_tail and any(rivals)
    if token.kind != "word":
        return any((own.token.kind, own.token.dimension) == (token.kind, token.dimension) for own in spare)
    if word.in_tail or word.guessed:
        return False
    exclusive = word.families - OPEN_FAMILIES
    return any(exclusive & own.families for own in spare)
