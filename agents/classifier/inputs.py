"""What the network's last layers weigh. Training and reading share it, so they cannot drift apart."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

REQUESTS = ("product", "policy", "meeting", "order", "complaint")
SENDERS = ("customer", "business", "other", "thanks", "newsletter", "spam", "automated")
SENTENCE_LABELS = (*REQUESTS, *SENDERS[1:], "none")
FILLER_WEIGHT = 0.45


def substance(labels: Floats) -> Floats:
    """How much each sentence counts: greetings and signatures, hardly."""
    return 1.05 - labels[:, -1]


def gist(vectors: Floats, labels: Floats) -> Floats:
    """One unit vector for what a mail says."""
    return _unit(substance(labels) @ vectors)


def outline(vectors: Floats, labels: Floats) -> Floats:
    """Like the gist, but greetings and signatures count too: they tell a supplier from a customer."""
    return _unit((substance(labels) + FILLER_WEIGHT) @ vectors)


def for_requests(texts: Sequence[str], scores: Floats, labels: Floats) -> Floats:
    """Each sentence with its surroundings: "Do you have any?" means what the sentence before it meant."""
    requests, asks = labels[:, : len(REQUESTS)], _questions(texts)
    before = np.vstack([np.zeros_like(requests[:1]), requests[:-1]])
    others = ~np.eye(len(texts), dtype=bool)
    elsewhere = (others[:, :, None] * requests).max(axis=1)
    # A statement is often only the background to a question elsewhere.
    overshadowed = (1 - asks) * asks.max()
    doubt = 1 - labels.max(axis=1, keepdims=True)
    columns = [scores, before * doubt, elsewhere * doubt, elsewhere.max(axis=1), asks, overshadowed]
    return np.column_stack(columns).astype(np.float32)


def for_sender(texts: Sequence[str], whole: Floats, labels: Floats) -> Floats:
    """The whole mail's scores, its typical sentence, its clearest ones and its clearest question."""
    requests = labels[:, : len(REQUESTS)]
    by_sender = np.column_stack([requests.sum(axis=1), labels[:, len(REQUESTS) : -1]])
    typical = np.average(by_sender, axis=0, weights=substance(labels))
    asked = (requests * _questions(texts)[:, None]).max(axis=0)
    # The longer a mail, the likelier that one of its sentences resembles something by chance.
    length, clearest = np.log1p(substance(labels).sum()), by_sender.max(axis=0)
    runner_up = np.sort(np.append(by_sender[:, 0], 0))[-2]
    columns = [whole[: len(SENDERS)], typical, clearest, clearest * length / 2, asked, requests.max(axis=0)]
    return np.concatenate([*columns, [length, runner_up]], dtype=np.float32)


def for_topics(
    texts: Sequence[str], whole: Floats, labels: Floats, requests: Floats, has_subject: bool
) -> Floats:
    """A row for each of `REQUESTS`: the signs that a customer's mail makes it, and how its rivals fare."""
    count, body = len(REQUESTS), slice(int(has_subject), None)
    placed, alone, asks = requests[body, :count], labels[body, :count], _questions(texts)[body, None]
    second, first = np.sort(np.vstack([placed, np.zeros(count)]), axis=0)[-2:]
    overall = whole[len(SENDERS) : -1]
    signs = [
        first,
        second,
        first / (first.sum() + 1e-6),
        first == first.max(),
        alone.max(axis=0),
        (placed * asks).max(axis=0),
        labels[0, :count] * has_subject,
        overall,
        overall - overall.max(),
    ]
    return np.column_stack([*signs, np.eye(count), np.diag(first), np.diag(overall)]).astype(np.float32)


def for_urgency(scores: Floats, whole: Floats, has_subject: bool) -> Floats:
    """A subject that shouts is not enough, so the text's two most pressing sentences count apart.

    What the mail asks for counts too: a leak is more often pressing in a complaint than beside a price.
    """
    subject, body = (scores[0, -1], scores[1:, -1]) if has_subject else (0, scores[:, -1])
    second, first = np.sort(np.append(body, [0, 0]))[-2:]
    return np.array([first, second, subject, *whole, *(first * whole[len(SENDERS) :])], dtype=np.float32)


def _questions(texts: Sequence[str]) -> Floats:
    return np.array(["?" in text for text in texts], dtype=np.float32)


def _unit(vector: Floats) -> Floats:
    return vector / np.float32(np.linalg.norm(vector))
