"""The trained model: what each sentence asks for, and from that and the whole text, who is writing."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.classifier.features import spelling, strengths

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("weights.npz")
REQUESTS = ("product", "policy", "meeting", "order", "complaint")
SENDERS = ("customer", "business", "other", "thanks", "newsletter", "spam", "automated")
SENTENCE_LABELS = (*REQUESTS, *SENDERS[1:], "none")
NONE = SENTENCE_LABELS.index("none")
SHARPNESS = 2.5  # how quickly an example's influence falls with its distance in meaning
ANCHOR_SCALE = 400  # the examples' vectors are stored as bytes


@dataclass(frozen=True)
class Network:
    """Kernel ridge regression over meaning and spelling, with a logistic layer that makes probabilities."""

    anchors: Floats  # the example sentences' vectors
    rarity: Floats
    sentence_meaning: Floats  # this and the next score each sentence label, then urgency
    sentence_spelling: Floats
    sentence_layer: Floats
    urgency_layer: Floats
    mail_meaning: Floats
    mail_spelling: Floats
    mail_layer: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as stored:
            arrays = {field.name: stored[field.name].astype(np.float32) for field in fields(cls)}
        arrays["anchors"] /= ANCHOR_SCALE
        return cls(**arrays)

    def save(self, path: Path, fingerprint: str) -> None:
        arrays = {field.name: getattr(self, field.name).astype(np.float16) for field in fields(self)}
        arrays["anchors"] = np.round(self.anchors * ANCHOR_SCALE).clip(-127, 127).astype(np.int8)
        np.savez_compressed(path, allow_pickle=False, fingerprint=np.array(fingerprint), **arrays)

    def read_sentences(self, texts: Sequence[str], vectors: Floats) -> tuple[Floats, Floats]:
        """For each sentence, the probability of each of `SENTENCE_LABELS`, and that it is urgent."""
        scores = closeness(vectors, self.anchors) @ self.sentence_meaning
        scores += np.stack([self._spelt(text, self.sentence_spelling) for text in texts])
        return probabilities(scores, self.sentence_layer), probabilities(scores, self.urgency_layer)[:, 1]

    def read_mail(self, texts: Sequence[str], vectors: Floats, labels: Floats) -> Floats:
        """The probability of each of `SENDERS`, given `read_sentences`' labels."""
        scores = gist(vectors, labels) @ self.mail_meaning + self._spelt(" ".join(texts), self.mail_spelling)
        return probabilities(evidence(scores, labels), self.mail_layer)

    def _spelt(self, text: str, weights: Floats) -> Floats:
        buckets = spelling(text)
        return strengths(buckets, self.rarity) @ weights[buckets]


@cache
def trained() -> Network:
    return Network.load(WEIGHTS)


def closeness(vectors: Floats, anchors: Floats) -> Floats:
    return np.exp(SHARPNESS * (vectors @ anchors.T - 1), dtype=np.float32)


def substance(labels: Floats) -> Floats:
    """How much each sentence counts: greetings and signatures, hardly."""
    return 1.05 - labels[:, NONE]


def gist(vectors: Floats, labels: Floats) -> Floats:
    """One unit vector for a mail."""
    total: Floats = substance(labels) @ vectors
    return total / np.float32(np.linalg.norm(total))


def evidence(mail_scores: Floats, labels: Floats) -> Floats:
    """What the last layer weighs: the whole mail's scores, its typical sentence and its clearest ones."""
    by_sender = np.column_stack([labels[:, : len(REQUESTS)].sum(axis=1), labels[:, len(REQUESTS) : NONE]])
    typical = np.average(by_sender, axis=0, weights=substance(labels))
    return np.concatenate([mail_scores, typical, by_sender.max(axis=0)], dtype=np.float32)


def probabilities(inputs: Floats, layer: Floats) -> Floats:
    """A softmax layer whose last row is its bias."""
    logits = inputs @ layer[:-1] + layer[-1]
    odds: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
