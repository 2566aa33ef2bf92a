"""Runs the encoder and the trained model over one mail."""

from dataclasses import dataclass

from agents.classifier import network, sentences
from agents.classifier.inputs import REQUESTS, SENDERS, SENTENCE_LABELS, Floats
from knowledge.encoder import encode


@dataclass(frozen=True)
class ScoredSentence:
    text: str
    labels: dict[str, float]  # read by itself, whoever wrote it
    requests: dict[str, float]  # read in its place, supposing that a customer wrote it


@dataclass(frozen=True)
class Scores:
    subject: ScoredSentence | None
    body: list[ScoredSentence]
    senders: dict[str, float]
    topics: dict[str, float]  # what the mail asks for, supposing that a customer wrote it
    urgency: float
    gist: Floats

    @property
    def everything(self) -> list[ScoredSentence]:
        return [self.subject, *self.body] if self.subject else self.body


def score(subject: str, text: str) -> Scores | None:
    """None when the mail has no words."""
    body = sentences.ends_of(sentences.split(text))
    topic = sentences.own_topic(subject) if body else sentences.topic(subject)
    texts = [topic, *body] if topic else body
    if not texts:
        return None
    vectors = encode([for_encoder(text) for text in texts], keep_pieces=True)  # for the inventory
    prediction = network.trained().predict(texts, vectors, has_subject=bool(topic and body))
    return named(texts, prediction, has_subject=bool(topic and body))


def for_encoder(text: str) -> str:
    """The encoder makes little of capitals."""
    return text.capitalize() if text.isupper() else text


def named(texts: list[str], prediction: network.Prediction, *, has_subject: bool) -> Scores:
    scored = [
        ScoredSentence(text, _by_name(SENTENCE_LABELS, labels), _by_name(REQUESTS, requests[:-1]))
        for text, labels, requests in zip(texts, prediction.labels, prediction.requests, strict=True)
    ]
    subject = scored.pop(0) if has_subject else None
    senders, topics = _by_name(SENDERS, prediction.senders), _by_name(REQUESTS, prediction.topics)
    return Scores(subject, scored, senders, topics, prediction.urgency, prediction.gist)


def _by_name(names: tuple[str, ...], chances: Floats) -> dict[str, float]:
    return dict(zip(names, chances.tolist(), strict=True))
