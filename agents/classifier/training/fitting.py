"""Fits the network, and scores each example as if it had been left out."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from scipy import linalg, sparse
from sklearn.linear_model import LogisticRegression

from agents.classifier import network
from agents.classifier.features import BUCKETS, spelling, strengths
from agents.classifier.network import SENDERS, SENTENCE_LABELS, Floats, Network, probabilities
from agents.classifier.scores import Scores, for_encoder, named
from agents.classifier.training.corpus import Sample, variants
from knowledge.languages.examples import LabelledSentence

SENTENCE_RIDGE, SENTENCE_SPELLING = 0.2, 0.3
MAIL_RIDGE, MAIL_SPELLING = 1.0, 2.0
LAYER_FREEDOM = 3.0


def fit(samples: list[Sample], encode: Callable[[Sequence[str]], Floats]) -> tuple[Network, list[Scores]]:
    """The network, and for each sample the scores of a network that never saw it."""
    sentences, origins = _distinct_sentences(samples)
    subjects = {sample.subject for sample in samples if sample.subject} - set(sentences)
    texts = [*sentences, *sorted(subjects)]
    row, known = {text: i for i, text in enumerate(texts)}, len(sentences)
    vectors = encode([for_encoder(text) for text in texts])
    rarity = _rarity(texts)

    # Subjects have no labels of their own: they are scored, but not learnt from.
    anchors, spelt = vectors[:known], _spelt(texts, rarity)
    targets = np.array([_target(sentence) for sentence in sentences.values()], dtype=np.float32)
    kernel = network.closeness(anchors, anchors) + SENTENCE_SPELLING * _overlap(spelt[:known])
    meaning, held_out = _ridge(kernel, targets, origins, SENTENCE_RIDGE)
    sentence_spelling = SENTENCE_SPELLING * (spelt[:known].T @ meaning)
    of_subjects = network.closeness(vectors[known:], anchors) @ meaning + spelt[known:] @ sentence_spelling
    sentence_layer = _layer(held_out, targets[:, :-1].argmax(axis=1))
    urgency_layer = _layer(held_out, targets[:, -1])
    scores = np.vstack([held_out, of_subjects])
    labels, urgency = probabilities(scores, sentence_layer), probabilities(scores, urgency_layer)[:, 1]

    mails = samples + variants(samples)
    rows = [[row[text] for text in mail.texts] for mail in mails]
    gists = np.stack([network.gist(vectors[r], labels[r]) for r in rows])
    spelt = _spelt([" ".join(mail.texts) for mail in mails], rarity)
    senders = np.array([SENDERS.index(mail.sender) for mail in mails])
    kernel = gists @ gists.T + MAIL_SPELLING * _overlap(spelt)
    targets = np.eye(len(SENDERS), dtype=np.float32)[senders]
    weights, held_out = _ridge(kernel, targets, [mail.origin for mail in mails], MAIL_RIDGE)
    evidence = np.stack([network.evidence(own, labels[r]) for own, r in zip(held_out, rows, strict=True)])
    mail_layer = _layer(evidence, senders)

    fitted = Network(
        anchors=anchors,
        rarity=rarity,
        sentence_meaning=meaning,
        sentence_spelling=sentence_spelling,
        sentence_layer=sentence_layer,
        urgency_layer=urgency_layer,
        mail_meaning=gists.T @ weights,
        mail_spelling=MAIL_SPELLING * (spelt.T @ weights),
        mail_layer=mail_layer,
    )
    chances = probabilities(evidence, mail_layer)
    return fitted, [
        named(s.texts, labels[rows[i]], urgency[rows[i]], chances[i], gists[i], has_subject=bool(s.subject))
        for i, s in enumerate(samples)
    ]


def _distinct_sentences(samples: list[Sample]) -> tuple[dict[str, LabelledSentence], list[int]]:
    first: dict[str, tuple[LabelledSentence, int]] = {}
    for sample in samples:
        for sentence in sample.body:
            first.setdefault(sentence.text, (sentence, sample.origin))
    return {text: pair[0] for text, pair in first.items()}, [pair[1] for pair in first.values()]


def _target(sentence: LabelledSentence) -> list[float]:
    names = sentence.categories or ("none",)
    return [*((label in names) / len(names) for label in SENTENCE_LABELS), float(sentence.urgent)]


def _rarity(texts: list[str]) -> Floats:
    """The root of inverse document frequency: in full it mutes the small words that carry intent."""
    counts = np.bincount(np.concatenate([spelling(text) for text in texts]), minlength=BUCKETS)
    return np.sqrt(np.log((len(texts) + 1) / (counts + 1)), dtype=np.float32)


def _spelt(texts: list[str], rarity: Floats) -> sparse.csr_array:
    buckets = [spelling(text) for text in texts]
    values = np.concatenate([strengths(row, rarity) for row in buckets])
    starts = np.cumsum([0, *map(len, buckets)])
    return sparse.csr_array((values, np.concatenate(buckets), starts), shape=(len(texts), BUCKETS))


def _overlap(spelt: sparse.csr_array) -> Floats:
    return np.asarray((spelt @ spelt.T).toarray(), dtype=np.float32)


def _ridge(kernel: Floats, targets: Floats, origins: list[int], ridge: float) -> tuple[Floats, Floats]:
    """The weights, and each row's prediction with its whole example left out, which has a closed form."""
    kernel[np.diag_indices_from(kernel)] += ridge
    inverse = linalg.inv(kernel, overwrite_a=True, assume_a="pos")
    weights = inverse @ targets
    groups = defaultdict(list)
    for position, origin in enumerate(origins):
        groups[origin].append(position)
    held_out = np.empty_like(targets)
    for group in groups.values():
        held_out[group] = targets[group] - np.linalg.solve(inverse[np.ix_(group, group)], weights[group])
    return weights, held_out


def _layer(inputs: Floats, classes: np.ndarray) -> Floats:
    model = LogisticRegression(C=LAYER_FREEDOM, max_iter=1000).fit(inputs, classes)
    layer = np.vstack([model.coef_.T, model.intercept_], dtype=np.float32)
    # With two classes scikit-learn keeps only the second's column.
    return np.hstack([np.zeros_like(layer), layer]) if layer.shape[1] == 1 else layer
