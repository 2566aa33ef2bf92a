"""The trained model: kernel ridge regression over meaning and spelling, then layers that give probabilities.

`inputs.py` says what each layer weighs; `training/fitting.py` makes the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.classifier import inputs
from agents.classifier.features import spelling, strengths
from agents.classifier.inputs import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")
SHARPNESS = 2.5  # how quickly an example's influence falls with its distance in meaning
ANCHORS = ("sentence_anchors", "mail_anchors")
ANCHOR_SCALE = 135  # the examples' vectors are stored as bytes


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
    sentence_anchors: Floats  # the examples' vectors, shortened
    mail_anchors: Floats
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
            arrays = {field.name: stored[field.name].astype(np.float32) for field in fields(cls)}
        for name in ANCHORS:
            # Column by column, they are multiplied in half the time.
            arrays[name] = np.asfortranarray(arrays[name] / ANCHOR_SCALE)
        return cls(**arrays)

    def save(self, path: Path, fingerprint: str) -> None:
        arrays = {field.name: getattr(self, field.name).astype(np.float16) for field in fields(self)}
        for name in ANCHORS:
            arrays[name] = _as_bytes(getattr(self, name))
        np.savez_compressed(path, allow_pickle=False, fingerprint=np.array(fingerprint), **arrays)

    def predict(self, texts: Sequence[str], vectors: Floats, *, has_subject: bool) -> Prediction:
        """`texts` are a mail's sentences, after its subject if it has one."""
        scores = closeness(vectors @ self.basis, self.sentence_anchors) @ self.sentence_meaning
        scores += np.stack([self._spelt(text, self.sentence_spelling) for text in texts])
        outline = inputs.outline(vectors, probabilities(scores, self.label_layer))
        whole = closeness(outline @ self.basis, self.mail_anchors) @ self.mail_meaning
        whole += self._spelt(" ".join(texts), self.mail_spelling)
        return self.weigh(texts, vectors, scores, whole, has_subject=has_subject)

    def nearest_example(self, gist: Floats) -> float:
        """How like this mail the likest example is."""
        return float((self.mail_anchors @ (gist @ self.basis)).max())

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

    def _spelt(self, text: str, weights: Floats) -> Floats:
        buckets = spelling(text)
        return strengths(buckets, self.rarity) @ weights[buckets]


@cache
def trained() -> Network:
    return Network.load(WEIGHTS)


def as_stored(anchors: Floats) -> Floats:
    """Weights are fitted to the rounded vectors: rounding them afterwards adds up to real noise."""
    return _as_bytes(anchors).astype(np.float32) / np.float32(ANCHOR_SCALE)


def _as_bytes(anchors: Floats) -> NDArray[np.int8]:
    return np.round(anchors * ANCHOR_SCALE).clip(-127, 127).astype(np.int8)


def closeness(vectors: Floats, anchors: Floats) -> Floats:
    return np.asarray(np.exp(SHARPNESS * (vectors @ anchors.T - 1)), dtype=np.float32)


def probabilities(weighed: Floats, layer: Floats) -> Floats:
    """A softmax layer whose last row is its bias."""
    logits = weighed @ layer[:-1] + layer[-1]
    odds: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds
