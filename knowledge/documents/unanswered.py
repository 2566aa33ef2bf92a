"""Records the questions that the documents do not answer, grouped by what they ask."""

import math
import uuid
from typing import cast

import numpy as np

from knowledge import encoder
from knowledge.documents.answers import one_line
from knowledge.documents.terms import is_extra, topics_in
from knowledge.models import UnansweredQuestion

SAME_QUESTION = 0.8
SAME_ON_ONE_TOPIC = 0.55
COMPARED_WITH = 500
CLOSEST = 20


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
    subjects = topics_in(text, language)
    for at in np.argsort(-similarities)[:CLOSEST]:
        _vector, other, other_language, topic = rows[at]
        if similarities[at] >= _needed(subjects, topics_in(other, other_language)):
            return cast(uuid.UUID, topic)
    return uuid.uuid4()


def _needed(subjects: set[str], others: set[str]) -> float:
    """How alike two questions must be to count as one: the less, the more their topics agree."""
    if any(map(is_extra, subjects & others)):
        return 0.0
    if subjects and others and subjects.isdisjoint(others):
        return math.inf
    return SAME_ON_ONE_TOPIC if subjects and subjects == others else SAME_QUESTION
