"""How well one product fits one phrase."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from knowledge.catalogue import lexicon, sizes, terms
from knowledge.catalogue.lexicon import FORMS, QUALITIES, THINGS, Word
from knowledge.catalogue.vocabulary import TYPO
from knowledge.models import Product

_NAME_ROLES = frozenset({"of", "with"})
_OPEN_FAMILIES = {THINGS, FORMS, QUALITIES}  # in the others, one member rules out the rest


@dataclass(frozen=True)
class Name:
    """A product's name or one of its aliases."""

    words: list[Word]
    heads: list[Word]  # the words that say what kind of thing it is
    terms: set[str]


@lru_cache(maxsize=500)
def read_name(text: str, shop_language: str) -> Name:
    tokens = terms.tokens(terms.tidy(text))
    language = lexicon.language_of(tokens, shop_language, lead=3)
    words: list[Word] = []
    opening: list[Word] = []  # up to the first size, comma or preposition
    link, in_tail, is_open = "", False, True
    for word in lexicon.words_of(tokens, language, roles=_NAME_ROLES):
        token = word.token
        if word.role and words:
            link, in_tail = word.role, in_tail or word.role == "with"
        elif token.kind != "mark":
            word.in_tail, word.after_of, link = in_tail, link == "of", ""
            words.append(word)
        dash = token.text == "-" and text[token.start - 1 : token.start] == " "
        if in_tail or ((token.number or dash or token.text in ",(&+") and any(w.is_thing for w in opening)):
            is_open = False
        elif is_open and token.kind == "word" and not word.role:
            opening.append(word)
    _share_units(words)
    return Name(words, _heads(opening, language), terms.of_name(tokens))


def _share_units(words: list[Word]) -> None:
    """In 200x120cm, both are centimetres."""
    for at in reversed(range(len(words) - 2)):
        first, by, second = (word.token for word in words[at : at + 3])
        unit = second.text.lstrip("0123456789.,")
        if first.kind == "number" and by.text == "x" and second.dimension == "mm" and unit in ("cm", "mm"):
            words[at].token = terms.measure_token(first, unit, first.end)


def _heads(opening: list[Word], language: str) -> list[Word]:
    nouns = [word for word in opening if word.is_thing or word.is_unknown] or opening
    things = [word for word in nouns if word.is_thing]
    if not things:
        return nouns[:2] if lexicon.grammar(language).head_first else nouns
    if not lexicon.grammar(language).head_first:
        # Stock lists also put the noun first, and a plural describes nothing: "Napkins Paper".
        main = next((word for word in things if word.is_plural), things[-1])
        is_flavour = (main.compound or main.meanings) & lexicon.things_listed("flavours")
        flavoured = things[: things.index(main)][-1:] if is_flavour else []
        return [*flavoured, main, *(word for word in nouns[nouns.index(main) + 1 :] if not word.is_thing)]
    if FORMS in things[0].families and not things[0].compound and len(nouns) > 1:
        return nouns[:2]
    # An unknown first word is a brand, unless "of" follows it.
    return nouns[:1] if things[0].after_of or things[0] is nouns[0] else [nouns[0], things[0]]


def head_of(core: Sequence[Word], language: str, *, delimited: bool) -> Word | None:
    """The word that says what a phrase asks for. `delimited`: a number or an article starts the phrase."""
    nouns = [word for word in core if word.is_thing or word.is_unknown]
    if any(word.is_thing and not word.guessed and not word.after_of for word in nouns):
        nouns = [word for word in nouns if not word.guessed or word.alike]
    while len(nouns) > 1 and FORMS in nouns[0].families and nouns[1].after_of:
        del nouns[0]  # a box of gloves
    things = [word for word in nouns if word.is_thing]
    if lexicon.grammar(language).head_first:
        if things and not (delimited and things[0].after_of):
            return things[0]
        return next(iter(nouns), None)
    before_of = next((nouns[:at] for at, word in enumerate(nouns) if at and word.after_of), nouns)
    things = [word for word in before_of if word.is_thing]
    if not things:
        return before_of[-1] if before_of else None
    # An unknown word after the last known one is mostly a verb or a brand, but not in "kettle descaler".
    last = before_of[-1]
    is_noun = last.token.text.endswith(lexicon.grammar(language).noun_endings) or (
        delimited and last.is_plural
    )
    return last if is_noun and not things[-1].is_plural else things[-1]


def _likeness(asked: Word, named: Word) -> float:
    one, other = asked.token, named.token
    if one.kind != "word":
        if one.term == other.term:
            return 1
        if one.dimension == other.dimension == "in" and other.number.startswith(f"{one.number}."):
            return 0.75  # inches are rounded down in speech
        if sizes.are_about_equal(one, other):
            return 0.75
        bare = "number" in (one.kind, other.kind) and "code" not in (one.kind, other.kind)
        return (
            0.9
            if one.number == other.number and (bare or (one.kind == "number" and len(one.number) > 1))
            else 0
        )
    if (asked.compound or asked.meanings) & (named.compound or named.meanings):
        return TYPO if asked.guessed else 1
    if one.term == other.term or asked.meanings & named.meanings:
        return 0.95 if asked.compound or named.compound else 1
    return asked.alike.get(other.term, 0)


@dataclass
class Fit:
    product: Product
    strengths: list[float]  # for each word of the phrase
    score: float = 0
    is_kind: bool = False  # the kind of thing that was asked for
    is_related: bool = False  # has the word, but as a detail: "coffee" and a coffee grinder
    conflicts: list[Word] = field(default_factory=list)


def fit(product: Product, words: Sequence[Word], head: Word | None, shop_language: str) -> Fit:
    names = [read_name(text, shop_language) for text in (product.name, *product.aliases)]
    named = [word for name in names for word in name.words]
    found = Fit(product, _strengths(words, named, {term for name in names for term in name.terms}))
    pairs = list(zip(words, found.strengths, strict=True))
    found.score = sum(strength * _weight(word) for word, strength in pairs)
    core = [word for word in words if not word.in_tail]
    if any(
        _is_said(name, words, literally=bool(at) and len(name.words) == 1) for at, name in enumerate(names)
    ):
        found.score += 0.3 * all(strength for word, strength in pairs if not word.in_tail)

    spare = [own for own in named if not any(_likeness(word, own) for word in words)]
    found.conflicts = [word for word, strength in pairs if not strength and _is_ruled_out(word, spare)]
    heads = [own for name in names for own in name.heads]
    says_its_kind = any(_likeness(word, own) for word in core for own in heads) or any(
        terms.stem(one.token.text + other.token.text) == own.token.term
        for one, other in pairwise(core)
        for own in heads
    )
    has_head = head is None or any(strength for word, strength in pairs if word is head)
    if head and has_head and head.is_thing:
        has_head = any(_likeness(head, own) for own in named if not own.in_tail) or says_its_kind
        if head.compound and not all(strength for word, strength in pairs if word.compound == head.compound):
            # Half of "hair dryer" is not a clothes dryer, but may be a plain "dryer".
            has_head = not any(own.compound or own.is_thing for own in spare if not own.in_tail)
    found.is_kind = has_head and says_its_kind
    found.is_related = has_head and not says_its_kind and any(found.strengths)
    if head and head.is_thing and sum(map(bool, found.strengths)) < 2:
        # Far down a name, a noun only says what the product goes with.
        found.is_related &= any(_likeness(head, own) for name in names for own in name.words[:2])
    return found


def _is_said(name: Name, words: Sequence[Word], *, literally: bool) -> bool:
    """A one-word alias picks its product only as written: translated, it fits the neighbours too."""
    if literally:
        return any(word.token.term == name.words[0].token.term for word in words)
    return all(any(_likeness(word, own) for word in words) for own in name.words)


def _weight(word: Word) -> float:
    return (0.5 if word.in_tail or word.families == {FORMS} else 1) / word.span


def _strengths(words: Sequence[Word], named: list[Word], spellings: set[str]) -> list[float]:
    strengths = [max((_likeness(word, own) for own in _comparable(word, named)), default=0) for word in words]
    for at, word in enumerate(words):
        token, spelled = word.token, [word.token.term]
        if token.kind == "number" or (token.kind == "word" and len(token.term) < 2):
            spelled = []
        if any(term in spellings for term in spelled):
            strengths[at] = strengths[at] or 1
        if at and terms.stem(words[at - 1].token.text + (token.number or token.text)) in spellings:
            strengths[at - 1] = strengths[at] = 1
    return strengths


def _comparable(word: Word, named: list[Word]) -> list[Word]:
    """A request for 3 m is not met by the 3 of "10m 3 sockets"."""
    if word.token.kind == "measure" and any(own.token.dimension == word.token.dimension for own in named):
        return [own for own in named if own.token.kind != "number"]
    return named


def _is_ruled_out(word: Word, spare: list[Word]) -> bool:
    """The product says otherwise: another size, colour or model."""
    token = word.token
    if token.kind == "number":
        return not word.in_tail and any(own.token.number for own in spare)
    if token.kind != "word":
        return any((own.token.kind, own.token.dimension) == (token.kind, token.dimension) for own in spare)
    if word.in_tail or word.guessed:
        return False
    if word.families == {THINGS}:
        return any(own.families == {THINGS} and not own.in_tail for own in spare)
    exclusive = word.families - _OPEN_FAMILIES
    return any(exclusive & own.families for own in spare)


def is_specific(word: Word) -> bool:
    """Says which variant is wanted."""
    return bool(word.token.number or word.families - _OPEN_FAMILIES)
