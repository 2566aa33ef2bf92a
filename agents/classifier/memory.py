"""Follows the categories that a person gave to a similar mail."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext_noop
from numpy.typing import NDArray

from agents.categories import action_for
from agents.classifier.network import trained
from agents.classifier.scores import Scores, score
from agents.classifier.verdict import Verdict
from agents.notices import notice
from agents.state import Category
from config.kept import kept
from knowledge.encoder import DIMENSIONS, Vectors
from knowledge.models import Correction

NEWEST = 2000
ENCODED_AT_ONCE = 50
RELATED_FROM = 0.6
SIMILAR_FROM = 0.8
SAME_FROM = 0.92


@dataclass(frozen=True)
class _Corrections:
    vectors: Vectors
    message_ids: NDArray[np.int64]
    rows: list[tuple[list[Category], str]]  # with the mail's subject
    are_all_encoded: bool


def follow_corrections(scores: Scores, verdict: Verdict, message_id: int | None) -> Verdict:
    """A mail's own correction is left out, so that evaluating on past mail is fair."""
    known = _corrections()
    if not known.are_all_encoded:
        _encode_new_corrections()
        known = _read_corrections()
    if not known.rows:
        return verdict
    similarities = np.where(known.message_ids == (message_id or -1), -1, known.vectors @ scores.gist)
    nearest = int(similarities.argmax())  # the newest of equals
    similarity, (categories, subject) = similarities[nearest], known.rows[nearest]
    # A looser likeness counts only when the corrected mail is a better guide than any shipped example.
    nearest_example = trained().nearest_example(scores.gist)
    if similarity < min(SIMILAR_FROM, max(RELATED_FROM, nearest_example)):
        return verdict
    silences_customer = action_for(verdict.categories) == "respond" and action_for(categories) == "ignore"
    if silences_customer and similarity < SAME_FROM:
        reason = gettext_noop("It reads like a customer’s, but a person filed a similar mail: “%(subject)s”")
        return Verdict(verdict.categories, False, notice(reason, subject=subject[:120]))
    reason = gettext_noop("A person gave this category to a similar mail: “%(subject)s”")
    return Verdict(list(categories), True, notice(reason, subject=subject[:120]))


def _read_corrections() -> _Corrections:
    newest = Correction.objects.values_list("vector", "message_id", "categories", "subject")[:NEWEST]
    encoded = [row for row in newest if row[0] is not None]
    vectors = np.frombuffer(b"".join(row[0] or b"" for row in encoded), np.float16)
    return _Corrections(
        vectors=vectors.reshape(-1, DIMENSIONS).astype(np.float32),
        message_ids=np.array([row[1] or 0 for row in encoded], dtype=np.int64),
        rows=[row[2:] for row in encoded],
        are_all_encoded=len(encoded) == len(newest),
    )


_corrections = kept(Correction)(_read_corrections)


def _encode_new_corrections() -> None:
    for correction in Correction.objects.filter(vector__isnull=True)[:ENCODED_AT_ONCE]:
        scores = score(correction.subject, correction.text)
        gist = scores.gist if scores else np.zeros(DIMENSIONS)
        Correction.objects.filter(pk=correction.pk).update(vector=gist.astype(np.float16).tobytes())
