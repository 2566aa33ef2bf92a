"""Follows the categories that a person gave to a similar mail."""

from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from agents.categories import action_for
from agents.classifier.network import trained
from agents.classifier.scores import Scores, score
from agents.classifier.verdict import Verdict
from agents.notices import notice
from config.queries import prepared
from knowledge.encoder import DIMENSIONS
from knowledge.models import Correction

NEWEST = 2000
ENCODED_AT_ONCE = 50
RELATED_FROM = 0.6
SIMILAR_FROM = 0.8
SAME_FROM = 0.92


def follow_corrections(scores: Scores, verdict: Verdict, message_id: int | None) -> Verdict:
    """A mail's own correction is left out, so that evaluating on past mail is fair."""
    rows = _corrections_but(message_id or 0)
    if any(vector is None for vector, _categories, _subject in rows):
        _encode_new_corrections()
        rows = [row for row in _corrections_but(message_id or 0) if row[0] is not None]
    if not rows:
        return verdict
    vectors = np.frombuffer(b"".join(row[0] or b"" for row in rows), np.float16).reshape(len(rows), -1)
    similarities = vectors.astype(np.float32) @ scores.gist
    nearest = int(similarities.argmax())  # the newest of equals
    similarity, (_, categories, subject) = similarities[nearest], rows[nearest]
    # A looser likeness counts only when the corrected mail is a better guide than any shipped example.
    nearest_example = trained().nearest_example(scores.gist)
    if similarity < min(SIMILAR_FROM, max(RELATED_FROM, nearest_example)):
        return verdict
    silences_customer = action_for(verdict.categories) == "respond" and action_for(categories) == "ignore"
    if silences_customer and similarity < SAME_FROM:
        reason = gettext_noop("It reads like a customer’s, but a person filed a similar mail: “%(subject)s”")
        return Verdict(verdict.categories, False, notice(reason, subject=subject[:120]))
    reason = gettext_noop("A person gave this category to a similar mail: “%(subject)s”")
    return Verdict(categories, True, notice(reason, subject=subject[:120]))


@prepared
def _corrections_but(message_id: int) -> QuerySet[Correction, tuple[Any, Any, str]]:
    others = Correction.objects.exclude(message_id=message_id)
    return others.values_list("vector", "categories", "subject")[:NEWEST]


def _encode_new_corrections() -> None:
    for correction in Correction.objects.filter(vector__isnull=True)[:ENCODED_AT_ONCE]:
        scores = score(correction.subject, correction.text)
        gist = scores.gist if scores else np.zeros(DIMENSIONS)
        Correction.objects.filter(pk=correction.pk).update(vector=gist.astype(np.float16).tobytes())
