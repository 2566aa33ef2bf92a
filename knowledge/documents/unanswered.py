"""Records the questions that the documents do not answer, grouped by what they ask."""

import uuid

import numpy as np

from knowledge import encoder
from knowledge.documents.answers import one_line
from knowledge.documents.terms import is_topic, terms_in
from knowledge.models import UnansweredQuestion

SAME_QUESTION = 0.8
SAME_ON_ONE_TOPIC = 0.55
COMPARED_WITH = 500


def record(question: str, *, language: str, message_id: int) -> None:
    """Once for a message, however often it is drafted."""
    text, vector = one_line(question), encoder.encode([question])[0]
    row = UnansweredQuestion(
        text=text,
        language=language,
        message_id=message_id,
        topic=_topic(text, language, vector),
        vector=vector.astype(np.float16).tobytes(),
    )
    UnansweredQuestion.objects.bulk_create([row], ignore_conflicts=True)


def _topic(text: str, language: str, vector: encoder.Vectors) -> uuid.UUID:
    recent = UnansweredQuestion.objects.order_by("-pk").values_list("vector", "text", "language", "topic")
    rows = list(recent[:COMPARED_WITH])
    vectors = np.frombuffer(b"".join(row[0] for row in rows), np.float16).reshape(-1, encoder.DIMENSIONS)
    similarities = vectors.astype(np.float32) @ vector
    subjects = _subjects(text, language)
    for at in np.argsort(-similarities)[:5]:
        _vector, other, other_language, topic = rows[at]
        others = _subjects(other, other_language)
        if subjects and others and subjects.isdisjoint(others):
            continue
        if similarities[at] >= (SAME_ON_ONE_TOPIC if subjects and subjects == others else SAME_QUESTION):
            return topic
    return uuid.uuid4()


def _subjects(text: str, language: str) -> set[str]:
    return set(filter(is_topic, terms_in(text, language)))
