"""The parts of a product's name, and the word of a name or a phrase that says what the thing is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.lexicon import FORMS, Word
from knowledge.text import fold

_NAME_ROLES = frozenset({"of", "with", "without"})


@dataclass(frozen=True, eq=False)
class Name:
    """A product's name or one of its aliases."""

    words: list[Word]
    heads: list[Word]  # the words that say what kind of thing it is
    keys: frozenset[str]  # its terms in every spacing, and its meanings
    plain: str  # without sizes and model numbers

    @property
    def kind(self) -> set[str]:
        return {word.token.term for word in self.heads}


@lru_cache(maxsize=1000)
def read_name(text: str, shop_language: str) -> Name:
    text = terms.tidy(text)
    tokens = terms.tokens(text)
    language = lexicon.language_of(tokens, shop_language, lead=3)
    words: list[Word] = []
    opening: list[Word] = []  # up to the first size, comma or preposition
    link, in_tail, is_open = "", False, True
    for word in lexicon.words_of(tokens, language, roles=_NAME_ROLES):
        token = word.token
        if word.compound and words and word.compound == words[-1].compound:
            between = fold(text[words[-1].token.end : token.start]).strip()
            in_tail |= lexicon.grammar(language).roles.get((between,)) == "with"  # "suporte para notebook"
        if word.role and words:
            link, in_tail = word.role, in_tail or word.role != "of"
        elif token.kind != "mark":
            word.in_tail, word.after_of, word.lacking, link = in_tail, link == "of", link == "without", ""
            words.append(word)
        dash = token.text == "-" and text[token.start - 1 : token.start] == " "
        if in_tail or ((token.number or dash or token.text in ",(&+") and any(w.is_thing for w in opening)):
            is_open = False
        elif is_open and token.kind == "word" and not word.role:
            opening.append(word)
    _share_units(words)
    keys = frozenset(terms.of_name(tokens)).union(*(word.meanings | word.compound for word in words))
    spelled = (text[t.start : t.end] for t in tokens if t.kind == "word" and len(t.text) > 1)
    return Name(words, _heads(opening, language), keys, " ".join(spelled).lower())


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
    things = [word for word in things if not word.is_specific] or things  # "orange" may be its colour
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
    if any(word.is_thing and not (word.is_specific or word.is_form) for word in nouns):
        nouns = [word for word in nouns if not word.is_specific]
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
