"""The catalogue's terms that are nearest in sense to a customer's words."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from knowledge import languages
from knowledge.catalogue import lexicon
from knowledge.catalogue.lexicon import Key
from knowledge.catalogue.lookup import Group
from knowledge.catalogue.senses import space
from knowledge.catalogue.vocabulary import Vocabulary
from knowledge.encoder import DIMENSIONS, Vectors, encode
from knowledge.models import CatalogueWord

NEAREST = 4
TERM_LIMIT = 3000
ENCODED_AT_ONCE = 300


class Neighbours:
    def __init__(self, vocabulary: Vocabulary, shop_language: str) -> None:
        known = dict(_entries(vocabulary, shop_language))
        rows = CatalogueWord.objects.filter(term__regex="^[^.]{3,}$").order_by("pk")[:TERM_LIMIT]
        unknown = [row for row in rows if (row.term,) not in known and not lexicon.has_role(row.spelling)]
        self.is_complete = _encode_some(unknown)
        ready = {(row.term,): bytes(row.vector) for row in unknown if row.vector}
        encoded = np.frombuffer(b"".join(ready.values()), np.float32).reshape(-1, DIMENSIONS)
        self.keys, self.keys_with_uses = [*known, *ready], list(known)
        width = space().basis.shape[1]
        senses = np.array([*map(space().sense_of, known.values())], np.float32).reshape(-1, width)
        self.senses = np.concatenate([senses, space().place(encoded)])
        self.stored = {key[0]: vector for key, vector in zip(ready, self.senses[len(known) :], strict=True)}
        self.uses = np.array([*map(space().use_of, known.values())], np.float32).reshape(-1, width)

    def by_sense(self, vector: Vectors) -> Group:
        return _nearest(self.keys, self.senses @ vector)

    def by_use(self, vector: Vectors) -> Group:
        return _nearest(self.keys_with_uses, self.uses @ vector)


def _nearest(keys: list[Key], likeness: Vectors) -> Group:
    return sorted({term for at in likeness.argsort()[-NEAREST:] for term in keys[at]})


def _entries(vocabulary: Vocabulary, shop_language: str) -> Iterator[tuple[Key, frozenset[str]]]:
    """The glossary's spellings whose terms are all in the catalogue."""
    for term in sorted(vocabulary.terms):
        longer = (key for code in languages.CODES for key in lexicon.compounds(code).get(term, ()))
        for key in ((term,), *filter(vocabulary.terms.issuperset, longer)):
            if meanings := lexicon.meanings_of(key, shop_language):
                yield key, meanings


def _encode_some(rows: list[CatalogueWord]) -> bool:
    """When first needed and a few at a time, so no import or mail waits long. True if none are left."""
    waiting = [row for row in rows if row.vector is None]
    if batch := waiting[:ENCODED_AT_ONCE]:
        for row, vector in zip(batch, encode([row.spelling for row in batch]), strict=True):
            row.vector = vector.tobytes()
        CatalogueWord.objects.bulk_update(batch, ["vector"])
    return len(waiting) <= ENCODED_AT_ONCE


_kept: WeakKeyDictionary[Vocabulary, Neighbours] = WeakKeyDictionary()


def in_catalogue(vocabulary: Vocabulary, shop_language: str) -> Neighbours:
    if vocabulary not in _kept or not _kept[vocabulary].is_complete:
        _kept[vocabulary] = Neighbours(vocabulary, shop_language)
    return _kept[vocabulary]
