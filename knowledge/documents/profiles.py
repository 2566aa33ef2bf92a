"""What the ranking knows of a passage whatever the question. Worked out at first use, and remembered."""

import logging
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from knowledge import encoder
from knowledge.documents import goods, matters, store
from knowledge.documents.passages import encoded_texts
from knowledge.documents.terms import terms_in
from knowledge.models import Passage, SearchIndex

REMEMBERED = 400

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Profile:
    vectors: encoder.Vectors  # the built-in encoder's, a row for each of `encoded_texts`
    matters: matters.Matters
    goods: encoder.Vectors
    title: frozenset[str]  # this and the rest are terms
    headings: frozenset[str]
    sentences: list[frozenset[str]]
    whole: frozenset[str]


_lock = threading.Lock()
# Vector ids name their text, so what is kept under them cannot go stale.
_recent: LRUCache[tuple[str, ...], Profile] = LRUCache(REMEMBERED)


def profiles_of(passages: Sequence[Passage], lender: SearchIndex | None) -> list[Profile]:
    """The lender's vectors spare the encoder its work."""
    keys = [(passage.title, passage.language, *passage.vector_ids) for passage in passages]
    with _lock:
        held = {key: _recent[key] for key in keys if key in _recent}
    if new := {key: passage for key, passage in zip(keys, passages, strict=True) if key not in held}:
        vectors = _vectors(new.values(), lender)
        held |= {key: _profile(passage, vectors) for key, passage in new.items()}
        with _lock:
            _recent.update(held)
    return [held[key] for key in keys]


def _vectors(passages: Iterable[Passage], lender: SearchIndex | None) -> dict[str, encoder.Vectors]:
    texts = {
        key: text
        for passage in passages
        for key, text in zip(passage.vector_ids, encoded_texts(passage), strict=True)
    }
    vectors = _stored(list(texts), lender) if lender else {}
    lacking = [key for key in texts if key not in vectors]
    return vectors | dict(zip(lacking, encoder.encode([texts[key] for key in lacking]), strict=True))


def _stored(ids: list[str], index: SearchIndex) -> dict[str, encoder.Vectors]:
    try:
        with store.opened(index, "sentences") as collection:
            found = collection.get(ids=ids, include=["embeddings"])
    except store.StoreError as error:
        logger.warning("Encoding sentences again: %s", error)
        return {}
    return dict(zip(found["ids"], found["embeddings"], strict=True))


def _profile(passage: Passage, stored: dict[str, encoder.Vectors]) -> Profile:
    language = passage.language
    vectors = np.array([stored[key] for key in passage.vector_ids], dtype=np.float32)
    headings = terms_in(f"{passage.title}. {passage.heading}", language)
    sentences = [terms_in(sentence["text"], language) for sentence in passage.sentences]
    return Profile(
        vectors=vectors,
        matters=matters.spoken_of(vectors, [terms_in(text, language) for text in encoded_texts(passage)]),
        goods=goods.named_in(f"{passage.heading}. {passage.text}", language),
        # A passage straight under the document's title has that as its heading.
        title=terms_in(passage.title or passage.heading, language),
        headings=headings,
        sentences=sentences,
        whole=headings.union(*sentences),
    )
