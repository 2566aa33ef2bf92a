"""Gathers the passages that might answer each question: by vector from Chroma, by term from Postgres."""

import heapq
import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import F, QuerySet

from config.queries import AnyOf, Statement, compiled, prepared
from knowledge import encoder
from knowledge.documents import store, tasks
from knowledge.documents.embeddings import EmbeddingError, embeddings_for
from knowledge.documents.matters import Matters, asked_about
from knowledge.documents.passages import has_vector
from knowledge.documents.profiles import Profile, profiles_of
from knowledge.documents.questions import TEXT_LIMIT, Need, Question, needs_of
from knowledge.documents.terms import terms_in
from knowledge.models import Passage, SearchIndex

NEAREST_SENTENCES = 60
NEAREST_WORDS = 5
BY_VECTOR = 14  # passages
BY_TERM = 8
CONTEXT_SHARE = 0.3

logger = logging.getLogger(__name__)

_PASSAGES_BY_TERM = Statement(
    f"SELECT term, ARRAY(SELECT id FROM {Passage._meta.db_table}"
    " WHERE index_id = %s AND terms @> ARRAY[term]) FROM unnest(%s::text[]) AS term"
)


@dataclass
class Shortlist:
    question: Question
    needs: list[Need]
    vector: encoder.Vectors  # this and the next take in the context
    matters: Matters
    own_matters: Matters
    passages: list[Passage] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)
    by_terms_alone: bool = False  # the vectors could not be searched


def shortlists(
    index: SearchIndex, questions: Sequence[Question], without_message: int | None
) -> list[Shortlist]:
    needs_by_question = [needs_of(question) for question in questions]
    needs = [need for own in needs_by_question for need in own]
    words = list({need.word: None for need in needs if _wants_alike(need)})
    texts = [text for question in questions for text in (question.text, *question.context)]
    encoded = dict(zip([*texts, *words], encoder.encode([*texts, *words]), strict=True))
    lists = [_begin(*asked, encoded) for asked in zip(questions, needs_by_question, strict=True)]
    try:
        nearest = _nearest_sentences(index, lists)
        with store.opened(index, "words") as collection:
            by_word = collection.nearest([encoded[word] for word in words], NEAREST_WORDS)
        alike = dict(zip(words, by_word, strict=True))
    except (store.StoreError, EmbeddingError) as error:
        logger.warning("Searching documents by their words alone: %s", error)
        nearest, alike = [{} for _ in lists], {}
    if not all(nearest):
        tasks.index_soon()

    for need in needs:
        need.add_alike(alike.get(need.word, {}))
    _weigh(index, needs)

    for found, similarities in zip(lists, nearest, strict=True):
        found.passages = _candidates(index, found.needs, similarities, without_message or 0)
        found.by_terms_alone = not similarities
        # Whether a passage answers is judged on the built-in encoder's scale, whatever found the passage.
        found.profiles = profiles_of(found.passages, None if index.model or found.by_terms_alone else index)
    return lists


def _wants_alike(need: Need) -> bool:
    return not need.meanings and has_vector(need.word)


def _begin(question: Question, needs: list[Need], encoded: dict[str, encoder.Vectors]) -> Shortlist:
    texts = [question.text, *question.context]
    vectors = np.array([encoded[text] for text in texts])
    # "Is that possible?" means only what the rest of the mail says.
    share = CONTEXT_SHARE if any(need.asked and need.topic for need in needs) else 1.0
    vector = vectors[0] + share * vectors[1:].sum(axis=0) / max(1, len(question.context))
    own, in_context = asked_about(vectors, [terms_in(text[:TEXT_LIMIT], question.language) for text in texts])
    return Shortlist(question, needs, vector / np.linalg.norm(vector), in_context, own)


def _nearest_sentences(index: SearchIndex, lists: list[Shortlist]) -> list[dict[str, float]]:
    with store.opened(index, "sentences") as collection:
        if not index.model:
            return collection.nearest([found.vector for found in lists], NEAREST_SENTENCES)
        model = embeddings_for(index.model)
        return collection.nearest(
            [model.embed_query(found.question.text) for found in lists], NEAREST_SENTENCES
        )


def _weigh(index: SearchIndex, needs: list[Need]) -> None:
    terms = list({term for need in needs for term in need.terms})
    holders: dict[str, list[int]] = dict(_PASSAGES_BY_TERM.run([index.pk, terms]).fetchall())
    # A shop with few passages says little about which words are rare.
    total = (index.sizes.get("passages") or index.passages.count()) + 10
    for need in needs:
        for term, strength in sorted(need.terms.items(), key=lambda entry: entry[1]):
            need.passages.update(dict.fromkeys(holders[term], strength))
        frequency = max(1.0, sum(strength**2 for strength in need.passages.values()))
        need.weight = need.share * max(0.05, math.log(total / frequency) / math.log(total))


def _candidates(
    index: SearchIndex, needs: list[Need], similarities: dict[str, float], without_message: int
) -> list[Passage]:
    lexical = defaultdict[int, float](float)
    for need in needs:
        for pk, strength in need.passages.items():
            lexical[pk] += need.weight * strength * (1 if need.asked else CONTEXT_SHARE)
    by_term = heapq.nlargest(BY_TERM, sorted(lexical), key=lexical.__getitem__)
    # A sentence that many documents repeat would otherwise bring them all.
    near = _with_vectors(index.pk, list(similarities), without_message)
    closeness = {pk: max(similarities.get(key, -1.0) for key in ids) for pk, ids in near}
    by_vector = sorted(closeness, key=lambda pk: (-closeness[pk], -lexical[pk], pk))[:BY_VECTOR]
    return _with_ids([*by_term, *by_vector], without_message)


@compiled
def _with_vectors(index_id: UUID, keys: list[str], message_id: int) -> QuerySet[Passage, tuple[int, Any]]:
    near = _not_taught_by(message_id).filter(index=index_id, vector_ids__overlap=keys)
    return near.values_list("pk", "vector_ids")


@prepared
def _with_ids(ids: list[int], message_id: int) -> QuerySet[Passage]:
    chosen = _not_taught_by(message_id).filter(AnyOf(F("pk"), ids))
    return chosen.annotate(file=F("document__name")).defer("terms", "words").order_by("pk")


def _not_taught_by(message_id: int) -> QuerySet[Passage]:
    return Passage.objects.exclude(saved_answer__message_id=message_id)
