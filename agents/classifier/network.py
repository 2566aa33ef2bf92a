"""The trained model: kernel ridge regression over meaning and spelling, then layers that give probabilities.

`inputs.py` says what each layer weighs; `training/fitting.py` makes the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from agents.classifier import inputs
from agents.classifier.anchors import Anchors
from agents.classifier.features import spelling, strengths
from agents.classifier.inputs import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")
SHARPNESS = 2.5  # how quickly an example's influence falls with its distance in meaning
ANCHORS = ("sentence_anchors", "mail_anchors")


@dataclass(frozen=True)
class Prediction:
    labels: Floats  # a row a sentence, read by itself: `SENTENCE_LABELS`
    requests: Floats  # a row a sentence, read in its place in a customer's mail: `REQUESTS`, then none
    senders: Floats  # `SENDERS`
    topics: Floats  # the chance of each of `REQUESTS`, if a customer wrote the mail
    urgency: float
    gist: Floats


@dataclass(frozen=True)
class Network:
    basis: Floats  # shortens the encoder's vectors
    sentence_anchors: Anchors  # the examples' vectors, shortened
    mail_anchors: Anchors
    rarity: Floats
    sentence_meaning: Floats  # this and the next score `SENTENCE_LABELS`, then urgency
    sentence_spelling: Floats
    mail_meaning: Floats  # this and the next score `SENDERS`, `REQUESTS`, then urgency
    mail_spelling: Floats
    label_layer: Floats
    request_layer: Floats
    sender_layer: Floats
    topic_layer: Floats
    urgency_layer: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as stored:
            parts: dict[str, Any] = {name: Anchors(stored[name]) for name in ANCHORS}
            for name in cls._floats():
                # A vector is multiplied with each column of the meanings; spellings are read by the row.
                parts[name] = stored[name].astype(np.float32, order="F" if "meaning" in name else "C")
            return cls(**parts)

    @classmethod
    def _floats(cls) -> list[str]:
        return [field.name for field in fields(cls) if field.name not in ANCHORS]

    def save(self, path: Path, fingerprint: str) -> None:
        arrays = {name: getattr(self, name).astype(np.float16) for name in self._floats()}
        arrays |= {name: getattr(self, name).stored for name in ANCHORS}
        np.savez_compressed(path, allow_pickle=False, fingerprint=np.array(fingerprint), **arrays)

    def predict(self, texts: Sequence[str], vectors: Floats, *, has_subject: bool) -> Prediction:
        """`texts` are a mail's sentences, after its subject if it has one."""
        alike = self.sentence_anchors.similarities(vectors @ self.basis)
        # One at a time: for so few rows, BLAS's matrix product spends longer in arranging the weights.
        scores = np.array([closeness(own) @ self.sentence_meaning for own in alike])
        scores += [self._spelt(text, self.sentence_spelling) for text in texts]
        outline = inputs.outline(vectors, probabilities(scores, self.label_layer))
        whole = closeness(self._like_mails(outline)) @ self.mail_meaning
        whole += self._spelt(" ".join(texts), self.mail_spelling)
        return self.weigh(texts, vectors, scores, whole, has_subject=has_subject)

    def nearest_example(self, gist: Floats) -> float:
        """How like this mail the likest example is."""
        return float(self._like_mails(gist).max())

    def weigh(
        self, texts: Sequence[str], vectors: Floats, scores: Floats, whole: Floats, *, has_subject: bool
    ) -> Prediction:
        """Probabilities, from the sentences' scores and the whole mail's."""
        labels = probabilities(scores, self.label_layer)
        requests = probabilities(inputs.for_requests(texts, scores, labels), self.request_layer)
        signs = inputs.for_topics(texts, whole, labels, requests, has_subject)
        return Prediction(
            labels=labels,
            requests=requests,
            topics=probabilities(signs, self.topic_layer)[:, 1],
            senders=probabilities(inputs.for_sender(texts, whole, labels), self.sender_layer),
            urgency=float(
                probabilities(inputs.for_urgency(scores, whole, has_subject), self.urgency_layer)[1]
            ),
            gist=inputs.gist(vectors, labels),
        )

    def _like_mails(self, vector: Floats) -> Floats:
        return self.mail_anchors.similarities(vector[None] @ self.basis).ravel()

    def _spelt(self, text: str, weights: Floats) -> Floats:
        buckets = spelling(text)
        return strengths(buckets, self.rarity) @ weights.take(buckets, axis=0)


@cache
def trained() -> Network:
    return Network.load(WEIGHTS)


def closeness(similarities: Floats) -> Floats:
    exponents = np.asarray(similarities - 1, dtype=np.float32)
    exponents *= SHARPNESS
    return np.exp(exponents, out=exponents)


def probabilities(weighed: Floats, layer: Floats) -> Floats:
    """A softmax layer whose last row is its bias."""
    logits = weighed @ layer[:-1] + layer[-1]
    odds: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds
