"""The words of a text that matter for search, each with its stem and its meanings in the glossary.

A meaning, like `#refund`, is the same in every language, so it lets a question find a foreign passage.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import snowballstemmer

from knowledge import languages
from knowledge.documents import places
from knowledge.text import fold

LONGEST_PHRASE = 5
LONGEST_WORD = 40
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[$€£%]")
_CLOCK = re.compile(r"\b\d{1,2}(?::\d\d|h\d\d|h\b| ?[ap]\.?m\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Word:
    text: str  # in lower case; several words, when the glossary knows them together
    stems: tuple[str, ...]
    meanings: tuple[str, ...]


@lru_cache(maxsize=50_000)
def stem(word: str, language: str) -> str:
    # Accents go first, because people leave them out. A stemmer cannot be shared between threads.
    stemmer = snowballstemmer.stemmer(languages.words("documents", language)["stemmer"])
    folded = fold(word)
    for plural, singular in languages.words("documents", language)["plurals"].items():
        if folded.endswith(plural):
            folded = folded.removesuffix(plural) + singular
    # Marked with its language, or Portuguese "parcelar" would find English "parcel".
    return f"{language}:{stemmer.stemWord(folded)}"


def words_in(text: str, language: str) -> list[Word]:
    tokens = [
        token
        for token in _TOKEN.findall(text.lower().replace("e-mail", "email"))
        if len(token) <= LONGEST_WORD
    ]
    stems = [stem(token, language) for token in tokens]
    common = _common_words(language)
    found, at = [], 0
    while at < len(tokens):
        size, meanings = _glossary_entry(tokens, stems, at, language)
        telling = tuple(stems[i] for i in range(at, at + size) if fold(tokens[i]) not in common)
        if meanings or (telling and (len(tokens[at]) > 1 or tokens[at].isdigit())):
            found.append(Word(" ".join(tokens[at : at + size]), telling, meanings))
        at += size
    return found


@lru_cache(maxsize=4096)
def terms_in(text: str, language: str) -> frozenset[str]:
    """Everything under which a document's text can be found."""
    terms = {"#hours"} if _CLOCK.search(text) else set()
    for word in words_in(text, language):
        terms.update(word.stems, word.meanings)
        if any(map(places.is_country, word.meanings)):
            terms.add("#country")
    return frozenset(terms)


def topics_in(text: str, language: str) -> set[str]:
    return set(filter(is_topic, terms_in(text, language)))


def is_topic(meaning: str) -> bool:
    """Topics are what policies are about. The glossary's other meanings only qualify them."""
    return meaning in _section("topics") or is_extra(meaning)


def is_extra(meaning: str) -> bool:
    """A service that only some shops have, like gift wrapping or rental."""
    return meaning in _section("extras")


def _glossary_entry(
    tokens: list[str], stems: list[str], at: int, language: str
) -> tuple[int, tuple[str, ...]]:
    exact, by_stem = _glossary(language)
    for size in range(min(LONGEST_PHRASE, len(tokens) - at), 1, -1):
        if meanings := by_stem.get(tuple(stems[at : at + size])):
            return size, meanings
    word = fold(tokens[at])
    if word in exact or word in _common_words(language):
        return 1, exact.get(word, ())
    return 1, by_stem.get((stems[at],), ())


@cache
def _glossary(language: str) -> tuple[dict[str, tuple[str, ...]], dict[tuple[str, ...], tuple[str, ...]]]:
    """Meanings by a word as it is listed, and by stems, which also confuse words that are not related."""
    sections = languages.words("policies", language)
    entries = [
        (phrase, f"#{meaning}")
        for section in sections.values()
        for meaning, phrases in section.items()
        for phrase in phrases.split(",")
    ]
    exact: dict[str, tuple[str, ...]] = {}
    by_stem: dict[tuple[str, ...], tuple[str, ...]] = {}
    for phrase, meaning in [*entries, *places.names(language)]:
        tokens = _TOKEN.findall(phrase.lower())
        if len(tokens) == 1:
            exact[fold(tokens[0])] = (*exact.get(fold(tokens[0]), ()), meaning)
        if len(tokens) > 1 or not (phrase.endswith("!") or places.is_place(meaning)):
            stems = tuple(stem(token, language) for token in tokens)
            by_stem[stems] = tuple(dict.fromkeys([*by_stem.get(stems, ()), meaning]))
    return exact, by_stem


@cache
def _common_words(language: str) -> frozenset[str]:
    return frozenset(fold(languages.words("documents", language)["common"]).split())


@cache
def _section(name: str) -> frozenset[str]:
    return frozenset(f"#{meaning}" for meaning in languages.in_every_language("policies", name))
