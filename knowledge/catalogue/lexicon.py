"""What the words of a request or a product name are: their role in a sentence, and what they mean."""

import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from knowledge import languages
from knowledge.catalogue import terms
from knowledge.catalogue.terms import Token
from knowledge.text import fold

LONGEST_ENTRY = 4
THINGS, FORMS, QUALITIES = "things", "forms", "qualities"
OPEN_FAMILIES = frozenset({THINGS, FORMS, QUALITIES})  # in the others, one member rules out the rest

Key = tuple[str, ...]


@dataclass(slots=True, eq=False)
class Word:
    """A token with what is known about it."""

    token: Token
    role: str = ""  # from requests.toml; "" for a word that describes
    meanings: frozenset[str] = frozenset()  # glossary entries, as "family.name"
    compound: frozenset[str] = frozenset()  # those of the entry of several words that it is part of
    span: int = 1  # how many describing words that entry has
    in_tail: bool = False  # after "for" or "with", so not what the thing is
    after_of: bool = False
    after_with: bool = False
    lacking: bool = False  # after "without"
    guessed: bool = False  # its meanings are those of a word spelt nearly the same
    alike: dict[str, float] = field(default_factory=dict)  # terms and meanings that it may stand for
    never_counts: bool = False  # a number like those of "two-hole" and "10 euros"
    # The marker's chances: that it says what is wanted, that it says how many, and that it is the first
    # such word for another product.
    wanted: float = 1
    counts: float = 0
    opens: float = 0

    @property
    def families(self) -> frozenset[str]:
        return _families(self.compound or self.meanings)

    @property
    def is_telling(self) -> bool:
        return self.token.kind != "mark" and self.role in ("", "spec")

    @property
    def is_thing(self) -> bool:
        return THINGS in self.families

    @property
    def is_plural(self) -> bool:
        text = self.token.text
        return text.endswith("s") and not text.endswith("'s") and text != self.token.term

    @property
    def is_unknown(self) -> bool:
        return self.token.kind == "word" and not self.families

    @property
    def is_plain(self) -> bool:
        """Like "standard", it stands for the kind without extras."""
        return terms.stem(self.token.text) in _plain_terms()

    @property
    def is_form(self) -> bool:
        return FORMS in self.families

    @property
    def is_specific(self) -> bool:
        """Says which variant is wanted."""
        return bool(self.token.number or self.families - OPEN_FAMILIES)


@cache
def _families(meanings: frozenset[str]) -> frozenset[str]:
    return frozenset(meaning.partition(".")[0] for meaning in meanings)


@dataclass(frozen=True)
class Grammar:
    head_first: bool
    noun_endings: tuple[str, ...]
    by: str
    that: str
    roles: dict[Key, str]
    cues: dict[str, str]
    numbers: dict[str, Decimal]
    multipliers: dict[str, int]
    ordinals: dict[str, int]  # by term


def _key(entry: str) -> Key:
    return tuple(token.text for token in terms.tokens(terms.tidy(entry.replace("_", " "))))


@cache
def grammar(language: str) -> Grammar:
    data = languages.words("requests", language)
    # The first role listed wins.
    roles = {
        _key(entry): role for role, entries in reversed(data["roles"].items()) for entry in entries.split()
    }
    # Lists mix languages: "Headset: 15 un."
    counts = (languages.words("requests", code)["roles"]["count"].split() for code in languages.CODES)
    roles = {
        _key(entry): "count" for entries in counts for entry in entries if entry not in data["numbers"]
    } | roles
    return Grammar(
        head_first=data["head_first"],
        noun_endings=tuple(data["noun_endings"]),
        by=data["by"],
        that=data["that"],
        roles=roles,
        cues={fold(word): cue for cue, words in data["cues"].items() for word in words.split()},
        numbers={fold(word): Decimal(str(value)) for word, value in data["numbers"].items()},
        multipliers={fold(word): value for word, value in data["multipliers"].items()},
        ordinals={terms.stem(fold(word)): place for word, place in data["ordinals"].items()},
    )


@cache
def _plain_terms() -> frozenset[str]:
    lists = (languages.words("requests", code)["plain"] for code in languages.CODES)
    return frozenset(map(terms.stem, fold(" ".join(lists)).split()))


@cache
def _connectives() -> frozenset[str]:
    """Left out when entries are compared: "cabo de aço" is also written "cabo aço"."""
    lists = (languages.words("requests", code)["connectives"] for code in languages.CODES)
    return frozenset(" ".join(lists).split())


def _telling(tokens: Sequence[Token]) -> Key:
    return tuple(token.term for token in tokens if token.text not in _connectives())


def _keys(entry: str) -> list[Key]:
    """The spellings of one line of a glossary. Most are plain words, which need no tokenising."""
    keys = []
    for spelling in fold(entry).split(", "):
        words = spelling.split()
        if not "".join(words).isalpha():
            keys.append(_telling(tokens := terms.tokens(spelling)) or (tokens[0].term,))
        else:
            telling = [word for word in words if word not in _connectives()] or words[:1]
            keys.append(tuple(sys.intern(terms.stem(word)) for word in telling))
    return keys


@cache
def _glossary(language: str) -> dict[Key, frozenset[str]]:
    found: dict[Key, frozenset[str]] = {}
    for family, entries in languages.words("glossary", language).items():
        for name, entry in entries.items():
            meaning = _only(f"{family}.{name}")
            for key in _keys(entry):
                found[key] = found[key] | meaning if key in found else meaning
    return found


@cache
def _only(meaning: str) -> frozenset[str]:
    """Shared by all its spellings in every language, which halves the glossary's memory."""
    return frozenset({meaning})


@lru_cache(maxsize=2000)
def spellings(meaning: str) -> list[tuple[Key, str]]:
    """A meaning's entries, with their languages. Nothing, for a term."""
    family, _dot, name = meaning.partition(".")
    entries = {code: languages.words("glossary", code).get(family, {}).get(name) for code in languages.CODES}
    return [(key, code) for code, entry in entries.items() if entry for key in _keys(entry)]


@cache
def compounds(language: str) -> dict[str, list[Key]]:
    """The entries of several words that each term is part of."""
    found = defaultdict(list)
    for key in _glossary(language):
        for term in key if len(key) > 1 else ():
            found[term].append(key)
    return dict(found)


@cache
def single_words() -> frozenset[str]:
    return frozenset(key[0] for code in languages.CODES for key in _glossary(code) if len(key) == 1)


def meanings_of(key: Key, language: str) -> frozenset[str]:
    """A word's own language comes first, because of false friends. People borrow from the others."""
    meanings = _glossary(language).get(key, frozenset())
    for code in () if meanings else languages.CODES:
        if borrowed := _glossary(code).get(key):
            meanings |= borrowed
    return meanings


@cache
def _things() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("things.toml").read_text(encoding="utf-8"))


@cache
def things_listed(under: str) -> frozenset[str]:
    return frozenset(f"{THINGS}.{name}" for name in _things()[under].split())


@cache
def kinds() -> dict[str, frozenset[str]]:
    """The narrower meanings of each general one."""
    return {
        f"{THINGS}.{general}": frozenset(f"{THINGS}.{name}" for name in names.split())
        for general, names in _things()["kinds"].items()
    }


@cache
def wider() -> dict[str, list[str]]:
    """The general meanings of each narrower one."""
    found = defaultdict(list)
    for general, narrower in kinds().items():
        for meaning in narrower:
            found[meaning].append(general)
    return dict(found)


def main_term(key: Key, language: str) -> str:
    """The "pad" of "brake pad"."""
    return key[0 if grammar(language).head_first else -1]


def has_role(word: str) -> bool:
    return any((fold(word),) in grammar(code).roles for code in languages.CODES)


def language_of(tokens: Sequence[Token], default: str, *, lead: int = 1) -> str:
    """Good enough for a product name or a short phrase, where statistics are not.

    The default starts with `lead` votes, and each known word gives two.
    """
    votes = Counter({default: lead})
    for token in tokens:
        if token.kind == "word" and len(token.text) > 1:
            known = {code for code in languages.CODES if (token.term,) in _glossary(code)}
            known |= {code for code in languages.CODES if (token.text,) in grammar(code).roles}
            votes.update(dict.fromkeys(known, 2))
    return votes.most_common(1)[0][0]


def words_of(tokens: Sequence[Token], language: str, *, roles: frozenset[str] | None = None) -> list[Word]:
    """Look every token up, longest entries first. `roles` limits the roles that are recognised."""
    known, words, at = grammar(language).roles, list[Word](), 0
    texts = tuple(token.text for token in tokens)
    while at < len(tokens):
        for length in range(min(LONGEST_ENTRY, len(tokens) - at), 0, -1):
            run, role = tokens[at : at + length], known.get(texts[at : at + length], "")
            if role and (roles is None or role in roles):
                first = run[0]
                whole = Token(
                    first.kind, first.text, first.term, first.start, run[-1].end, written=first.written
                )
                words.append(Word(whole, role, meanings_of(_telling(run), language)))
            elif length == 1:
                words.append(Word(run[0], meanings=meanings_of((run[0].term,), language)))
            elif compound := _compound(run, language):
                parts = [token for token in run if token.text not in _connectives()]
                words += [Word(t, "", meanings_of((t.term,), language), compound, len(parts)) for t in parts]
            else:
                continue
            at += length
            break
    return words


def _compound(run: Sequence[Token], language: str) -> frozenset[str]:
    if run[0].text in _connectives() or run[-1].text in _connectives():
        return frozenset()
    return meanings_of(_telling(run), language)
