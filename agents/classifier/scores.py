"""Runs the encoder and the trained model over one mail."""

from dataclasses import dataclass

from agents.classifier import network, sentences
from agents.classifier.network import SENDERS, SENTENCE_LABELS, Floats
from knowledge.encoder import encode


@dataclass(frozen=True)
class ScoredSentence:
    text: str
    labels: dict[str, float]
    urgency: float


@dataclass(frozen=True)
class Scores:
    subject: ScoredSentence | None
    body: list[ScoredSentence]
    senders: dict[str, float]
    gist: Floats

    @property
    def everything(self) -> list[ScoredSentence]:
        return [self.subject, *self.body] if self.subject else self.body


def score(subject: str, text: str) -> Scores | None:
    """None when the mail has no words."""
    topic = sentences.topic(subject)
    texts = ([topic] if topic else []) + sentences.ends_of(sentences.split(text))
    if not texts:
        return None
    model, vectors = network.trained(), encode([for_encoder(text) for text in texts])
    labels, urgency = model.read_sentences(texts, vectors)
    senders = model.read_mail(texts, vectors, labels)
    return named(texts, labels, urgency, senders, network.gist(vectors, labels), has_subject=bool(topic))


def for_encoder(text: str) -> str:
    """The encoder makes little of capitals."""
    return text.capitalize() if text.isupper() else text


def named(
    texts: list[str], labels: Floats, urgency: Floats, senders: Floats, gist: Floats, *, has_subject: bool
) -> Scores:
    scored = [
        ScoredSentence(text, dict(zip(SENTENCE_LABELS, row, strict=True)), urgent)
        for text, row, urgent in zip(texts, labels.tolist(), urgency.tolist(), strict=True)
    ]
    subject = scored.pop(0) if has_subject else None
    return Scores(subject, scored, dict(zip(SENDERS, senders.tolist(), strict=True)), gist)
