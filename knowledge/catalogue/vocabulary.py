"""The catalogue's own words, and which of them a customer's word may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from django.db.models import QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, Prefix

from config.queries import prepared
from knowledge import languages
from knowledge.catalogue import lexicon
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.terms import stem
from knowledge.models import CatalogueWord

# How far one word may stand for another.
TYPO, ABBREVIATION, NARROWER, WIDER, COGNATE, MAIN_PART, OTHER_PART = 0.85, 0.8, 0.7, 0.6, 0.55, 0.5, 0.35
ROOT = 5  # letters
COGNATE_FROM = 0.74


@cache
def _respellings() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), new) for old, new in languages.in_every_language("products", "respellings")]


@lru_cache(maxsize=5000)
def sound(term: str) -> str:
    """Brings cognates together: "thermal" and "térmica", "station" and "estación"."""
    for pattern, new in _respellings():
        term = pattern.sub(new, term)
    return term or "?"


class _Spellings:
    def __init__(self, terms: Iterable[str]) -> None:
        self.by_initial: dict[str, dict[str, str]] = defaultdict(dict)
        for term in terms:
            self.by_initial[sound(term)[0]][term] = sound(term)

    def closest(self, term: str) -> list[str]:
        said = sound(term)
        if len(term) < 4:
            return []
        edits = 0 if len(said) < 5 else 1 if len(said) < 9 else 2
        near = process.extract(
            said, self.by_initial.get(said[0], {}), scorer=OSA.distance, score_cutoff=edits
        )
        return [found for _sounds, distance, found in near if distance == near[0][1] and len(found) > 3]

    def cognates(self, term: str) -> list[str]:
        """Words with the same root, or most of the same letters: "barbero" and "barbeiro"."""
        said = sound(term)
        others = self.by_initial.get(said[0], {}) if len(term) >= ROOT else {}
        alike = process.extract(said, others, scorer=Indel.normalized_similarity, score_cutoff=COGNATE_FROM)
        return [*(found for _sounds, _score, found in alike if len(found) >= ROOT), *self.rooted(term)]

    def rooted(self, term: str) -> list[str]:
        """Words that differ only in their ending: "laminating" and "laminator"."""
        said = sound(term)
        others = self.by_initial.get(said[0], {}) if len(said) >= ROOT else {}
        found = process.extract(said, others, scorer=Prefix.similarity, score_cutoff=max(ROOT, len(said) - 4))
        return [other for sounds, shared, other in found if len(sounds) - shared <= 4]


@cache
def glossary_spellings() -> _Spellings:
    return _Spellings(sorted(lexicon.single_words()))


def _last_part(term: str) -> list[str]:
    """The "llanta" of "limpiallantas" and the "pipe" of "hosepipe"."""
    return [term[at:] for at in range(4, len(term) - 3) if term[at:] in lexicon.single_words()][:1]


def _without_diminutive(term: str, language: str) -> list[str]:
    endings = languages.words("products", language)["diminutives"]
    plain = (stem(term.removesuffix(small) + usual) for small, usual in endings if term.endswith(small))
    return [word for word in plain if word in lexicon.single_words()]


class Vocabulary:
    def __init__(self) -> None:
        stored = frozenset(CatalogueWord.objects.values_list("term", flat=True).iterator())
        self._dotted = frozenset(term for term in stored if term.endswith("."))
        self.terms = stored - self._dotted
        self._related = lru_cache(maxsize=2000)(self._find_related)
        self._terms_meaning = lru_cache(maxsize=2000)(self._find_terms_meaning)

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

    @cached_property
    def _ending_in(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for term in self.terms:
            for part in _last_part(term):
                found[part].append(term)
        return found

    def knows(self, word: Word) -> bool:
        return (
            word.is_thing or word.token.kind == "code" or (word.is_unknown and word.token.term in self.terms)
        )

    def has_meaning_of(self, word: Word) -> bool:
        return any(map(self._terms_meaning, word.meanings | word.compound))

    def relate(self, word: Word, language: str) -> None:
        """Fill in what else the word may stand for."""
        if word.token.kind == "word":
            meanings, word.alike = self._related(word.token.term, word.meanings, word.compound, language)
            word.meanings, word.guessed = meanings, meanings != word.meanings

    def _find_related(
        self, term: str, meanings: frozenset[str], compound: frozenset[str], language: str
    ) -> tuple[frozenset[str], dict[str, float]]:
        typos: list[str] = []
        if not (meanings or compound or term in self.terms or lexicon.has_role(term)):
            typos = self._spellings.closest(term)
            meant = _without_diminutive(term, language) or typos or glossary_spellings().closest(term)
            if len(term) >= 5:
                meanings = meanings.union(*(lexicon.meanings_of((other,), language) for other in meant))
        senses = compound or meanings
        entries = [entry for meaning in senses for entry in lexicon.spellings(meaning)]
        synonyms = {key[0] for key, _code in entries if len(key) == 1} | {term}
        unlisted = [] if self.terms & synonyms else synonyms
        longer = [(key, language) for key in lexicon.compounds(language).get(term, [])]
        relatives = _without_diminutive(term, language)
        relatives += [] if senses else [*glossary_spellings().rooted(term), *_last_part(term)]
        strongest_last = {
            OTHER_PART: [
                *(part for key, _code in entries for part in key),
                *(meaning for entry in longer for meaning in lexicon.meanings_of(*entry)),
            ],
            MAIN_PART: [
                *(lexicon.main_term(*entry) for entry in entries if len(entry[0]) > 1),
                *(m for e in longer if lexicon.main_term(*e) == term for m in lexicon.meanings_of(*e)),
            ],
            COGNATE: [
                *(
                    other
                    for spelling in synonyms
                    for other in (*self._spellings.cognates(spelling), *self._ending_in.get(spelling, ()))
                    if (spelling == term and unlisted) or other not in lexicon.single_words()
                ),
                *(m for other in relatives for m in (other, *lexicon.meanings_of((other,), language))),
            ],
            WIDER: [general for meaning in senses for general in lexicon.wider().get(meaning, ())],
            NARROWER: [kind for meaning in senses for kind in lexicon.kinds().get(meaning, ())],
            ABBREVIATION: [
                *(short for spelling in synonyms for short in self._abbreviations(spelling)),
                *(
                    other
                    for spelling in unlisted
                    for other in self._spellings.closest(spelling)
                    if len(other) > 5 and other not in lexicon.single_words()
                ),
            ],
            TYPO: typos,
        }
        alike = {other: strength for strength, others in strongest_last.items() for other in others}
        return meanings, {key: alike[key] for key in alike if key in self.terms or self._terms_meaning(key)}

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
        own = self.terms.intersection((token.term, *word.alike))
        return set(own).union(*map(self._terms_meaning, (*word.meanings, *word.compound, *word.alike)))

    def _find_terms_meaning(self, meaning: str) -> frozenset[str]:
        keys = (key for key, _code in lexicon.spellings(meaning) if self.terms.issuperset(key))
        return frozenset(term for key in keys for term in key)


def current() -> Vocabulary:
    """Words are only ever added, so the newest id tells whether this process's copy is out of date."""
    return _as_of(max(_newest_word(), default=None))


@prepared
def _newest_word() -> QuerySet[CatalogueWord, int]:
    return CatalogueWord.objects.order_by("-pk").values_list("pk", flat=True)[:1]


@lru_cache(maxsize=1)
def _as_of(_newest: int | None) -> Vocabulary:
    return Vocabulary()
