"""The catalogue's own words, and which of them a customer's word may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from config.queries import prepared
from knowledge import languages
from knowledge.catalogue import lexicon
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.terms import stem
from knowledge.models import CatalogueWord

if TYPE_CHECKING:
    from knowledge.encoder import Vectors

TYPO, ABBREVIATION, BY_MEANING = 0.85, 0.8, 0.7
ROOT = 5  # letters
SIMILAR_MEANING = 0.7
STANDS_OUT = 0.15
ENCODED_LIMIT = 3000  # words whose vectors a worker holds: 4.6 MB
ENCODED_AT_ONCE = 300


@cache
def _respellings() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), new) for old, new in languages.in_every_language("products", "respellings")]


@lru_cache(maxsize=5000)
def _sound(term: str) -> str:
    """Brings cognates together: "thermal" and "térmica", "station" and "estación"."""
    for pattern, new in _respellings():
        term = pattern.sub(new, term)
    return term or "?"


def with_the_root_of(term: str, others: Iterable[str]) -> list[str]:
    root = _sound(term)[:ROOT]
    return [other for other in others if len(root) == ROOT and _sound(other).startswith(root)]


class _Spellings:
    def __init__(self, terms: Iterable[str]) -> None:
        self.by_initial: dict[str, dict[str, str]] = defaultdict(dict)
        for term in terms:
            self.by_initial[_sound(term)[0]][term] = _sound(term)

    def closest(self, term: str) -> list[str]:
        sound = _sound(term)
        if len(term) < 4:
            return []
        edits = 0 if len(sound) < 5 else 1 if len(sound) < 9 else 2
        near = process.extract(
            sound, self.by_initial.get(sound[0], {}), scorer=OSA.distance, score_cutoff=edits
        )
        return [found for _sounds, distance, found in near if distance == near[0][1] and len(found) > 3]


@cache
def _glossary_spellings() -> _Spellings:
    return _Spellings(sorted(lexicon.single_words()))


def _without_diminutive(term: str, language: str) -> list[str]:
    endings = languages.words("products", language)["diminutives"]
    plain = (stem(term.removesuffix(small) + usual) for small, usual in endings if term.endswith(small))
    return [word for word in plain if word in lexicon.single_words()]


class Vocabulary:
    def __init__(self) -> None:
        stored = frozenset(CatalogueWord.objects.values_list("term", flat=True).iterator())
        self._dotted = frozenset(term for term in stored if term.endswith("."))
        self.terms = stored - self._dotted
        self._vectors: tuple[list[str], Vectors] | None = None

    @cached_property
    def _spellings(self) -> _Spellings:
        return _Spellings(sorted(self.terms))

    @cached_property
    def _contractions(self) -> dict[str, list[str]]:
        """Terms that look like "pct" or "brnc", by their first letter."""
        found = defaultdict(list)
        for term in self.terms - lexicon.single_words():
            if 3 <= len(term) <= 6 and not re.search("[aeiou]", term[1:-1]):
                found[term[0]].append(term)
        return found

    def knows(self, word: Word) -> bool:
        return (
            word.is_thing or word.token.kind == "code" or (word.is_unknown and word.token.term in self.terms)
        )

    def relate(self, word: Word, language: str) -> None:
        """Fill in the word's typos, cognates and abbreviations."""
        term = word.token.term
        if word.token.kind != "word":
            return
        if word.is_unknown and term not in self.terms:
            word.alike = dict.fromkeys(self._spellings.closest(term), TYPO)
            meant = _without_diminutive(term, language) or word.alike or _glossary_spellings().closest(term)
            if len(term) >= 5 and (known := [lexicon.meanings_of((other,), language) for other in meant]):
                word.meanings, word.guessed = frozenset().union(*known), True
        translations = {key[0] for m in word.meanings for key in lexicon.spellings()[m] if len(key) == 1}
        if not self.terms & (translations | {term}):
            near = {
                other
                for spelling in translations
                for other in self._spellings.closest(spelling)
                if len(other) > 5
            }
            word.alike |= dict.fromkeys(near - lexicon.single_words(), ABBREVIATION)
        for spelling in translations | {term}:
            word.alike = dict.fromkeys(self._abbreviations(spelling), ABBREVIATION) | word.alike

    def _abbreviations(self, term: str) -> list[str]:
        starts = [term[:length] for length in range(3, len(term) - 1)]
        found = [start for start in starts if start in self.terms and start not in lexicon.single_words()]
        found += [stem(start) for start in (*starts, term[:-1]) if f"{start}." in self._dotted]
        for short in self._contractions.get(term[0], []):
            letters = iter(term)
            if len(short) + 2 <= len(term) <= 2 * len(short) + 1 and all(
                letter in letters for letter in short
            ):
                found.append(short)
        return found

    def terms_for(self, word: Word) -> set[str]:
        """The index terms of which a product needs one to have this word."""
        token = word.token
        if token.kind != "word":
            return {token.term, token.number} if token.kind == "measure" else {token.term}
        keys = (key for meaning in word.meanings | word.compound for key in lexicon.spellings()[meaning])
        found = {term for key in keys if self.terms.issuperset(key) for term in key}
        return found | set(word.alike) | ({token.term} & self.terms)

    def relate_by_meaning(self, words: Sequence[Word], text: str) -> None:
        """The encoder's guess at words that nothing else explains. The glossary is trusted over it."""
        from knowledge.encoder import encode

        terms, vectors = self._encoded()
        if not terms:
            return
        spelled = [text[word.token.start : word.token.end].lower() for word in words]
        for word, scores in zip(words, encode(spelled) @ vectors.T, strict=True):
            # A word that the encoder does not know lies about as near to many others.
            ranked = scores.argsort()[::-1]
            floor = max(SIMILAR_MEANING, scores.max() - 0.03, scores[ranked[:6][-1]] + STANDS_OUT)
            for index in ranked[:3]:
                both_known = word.families and terms[index] in lexicon.single_words()
                if scores[index] >= floor and not both_known:
                    word.alike.setdefault(terms[index], BY_MEANING)

    def _encoded(self) -> tuple[list[str], "Vectors"]:
        """Words are encoded when first needed and a few at a time, so no import or mail waits long."""
        import numpy as np

        from knowledge.encoder import DIMENSIONS, encode

        if self._vectors:
            return self._vectors
        rows = list(CatalogueWord.objects.filter(term__regex="^[^.]{4,}$").order_by("pk")[:ENCODED_LIMIT])
        waiting = [row for row in rows if row.vector is None]
        if batch := waiting[:ENCODED_AT_ONCE]:
            for row, vector in zip(batch, encode([row.spelling for row in batch]), strict=True):
                row.vector = vector.tobytes()
            CatalogueWord.objects.bulk_update(batch, ["vector"])
        ready = {
            row.term: bytes(row.vector) for row in rows if row.vector and not lexicon.has_role(row.spelling)
        }
        found = list(ready), np.frombuffer(b"".join(ready.values()), np.float32).reshape(-1, DIMENSIONS)
        if len(waiting) <= ENCODED_AT_ONCE:
            self._vectors = found
        return found


def current() -> Vocabulary:
    """Words are only ever added, so the newest id tells whether this process's copy is out of date."""
    return _as_of(max(_newest_word(), default=None))


@prepared
def _newest_word() -> QuerySet[CatalogueWord, int]:
    return CatalogueWord.objects.order_by("-pk").values_list("pk", flat=True)[:1]


@lru_cache(maxsize=1)
def _as_of(_newest: int | None) -> Vocabulary:
    return Vocabulary()
