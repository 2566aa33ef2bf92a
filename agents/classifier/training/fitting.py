"""Fits the network, and scores each example as if it had been left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from agents.classifier import inputs
from agents.classifier.anchors import Anchors
from agents.classifier.inputs import REQUESTS, SENDERS, SENTENCE_LABELS, Floats
from agents.classifier.network import Network, closeness, probabilities
from agents.classifier.scores import Scores, for_encoder, named
from agents.classifier.training.corpus import Sample, variants
from agents.classifier.training.regression import Regression, main_directions, rarity_in, regress, spellings
from knowledge.languages.examples import LabelledSentence

DIRECTIONS = 160  # of the encoder's 384; each mail is compared with every example, so fewer is faster
SENTENCE_SPELLING, MAIL_SPELLING = 0.3, 0.5
LAYER_FREEDOM = 15.0


def fit(
    samples: list[Sample], padding: list[Sample], encode: Callable[[Sequence[str]], Floats]
) -> tuple[Network, list[Scores]]:
    """The network, and each sample's scores with its own example left out of the regressions."""
    sentences, origins = _distinct_sentences(padding + samples)
    texts = [*sentences, *sorted({sample.subject for sample in samples if sample.subject} - set(sentences))]
    vectors, rarity = encode([for_encoder(text) for text in texts]), rarity_in(texts)
    basis = main_directions(vectors, DIRECTIONS)
    anchors = Anchors.of(vectors @ basis)
    targets = np.array([_target(sentence) for sentence in sentences.values()], dtype=np.float32)
    by_sentence = _fit_sentences(anchors.as_floats(), spellings(texts, rarity), targets, origins)
    label_layer = _layer(by_sentence.held_out[: len(targets)], targets[:, :-1].argmax(axis=1).tolist())

    mails, row = samples + variants(samples, padding), {text: i for i, text in enumerate(texts)}
    rows = [[row[text] for text in mail.texts] for mail in mails]
    scores = [by_sentence.held_out[own] for own in rows]
    labels = [probabilities(own, label_layer) for own in scores]
    outlines = np.stack([inputs.outline(vectors[own], labels[i]) for i, own in enumerate(rows)])
    mail_anchors = Anchors.of(outlines @ basis)
    spelt = spellings([" ".join(mail.texts) for mail in mails], rarity)
    by_mail = _fit_mails(mails, mail_anchors.as_floats(), spelt)
    whole = by_mail.held_out
    request_layer = _request_layer(mails, scores, labels)

    network = Network(
        basis=basis,
        sentence_anchors=Anchors(anchors.stored[: len(targets)]),
        mail_anchors=mail_anchors,
        rarity=rarity,
        sentence_meaning=by_sentence.meaning,
        sentence_spelling=by_sentence.spelling,
        mail_meaning=by_mail.meaning,
        mail_spelling=by_mail.spelling,
        label_layer=label_layer,
        request_layer=request_layer,
        topic_layer=_topic_layer(mails, scores, labels, whole, request_layer),
        sender_layer=_layer(
            np.stack([inputs.for_sender(mail.texts, whole[i], labels[i]) for i, mail in enumerate(mails)]),
            [SENDERS.index(mail.sender) for mail in mails],
        ),
        urgency_layer=_layer(
            np.stack([inputs.for_urgency(scores[i], whole[i], bool(m.subject)) for i, m in enumerate(mails)]),
            [mail.urgent for mail in mails],
        ),
    )
    held_out = []
    for i, sample in enumerate(samples):
        prediction = network.weigh(
            sample.texts, vectors[rows[i]], scores[i], whole[i], has_subject=bool(sample.subject)
        )
        held_out.append(named(sample.texts, prediction, has_subject=bool(sample.subject)))
    return network, held_out


def _fit_sentences(
    vectors: Floats, spelt: sparse.csr_array, targets: Floats, origins: list[int]
) -> Regression:
    """The rows past the targets are subjects. They have no labels: they are scored, but not learnt from."""
    known = len(targets)
    fitted = regress(vectors[:known], spelt[:known], targets, origins, spelling_weight=SENTENCE_SPELLING)
    subjects = closeness(vectors[known:] @ vectors[:known].T) @ fitted.meaning
    subjects += spelt[known:] @ fitted.spelling
    return replace(fitted, held_out=np.vstack([fitted.held_out, subjects]))


def _fit_mails(mails: list[Sample], outlines: Floats, spelt: sparse.csr_array) -> Regression:
    targets = np.array(
        [[*(m.sender == n for n in SENDERS), *_topics(m), m.urgent] for m in mails], dtype=np.float32
    )
    return regress(outlines, spelt, targets, [mail.origin for mail in mails], spelling_weight=MAIL_SPELLING)


def _request_layer(mails: list[Sample], scores: list[Floats], labels: list[Floats]) -> Floats:
    weighed, classes = [], []
    for i, mail in enumerate(mails):
        if mail.requests:
            body = inputs.for_requests(mail.texts, scores[i], labels[i])[-len(mail.body) :]
            for sentence, own in zip(mail.body, body, strict=True):
                asked = [REQUESTS.index(name) for name in sentence.categories if name in REQUESTS]
                classes += asked or [len(REQUESTS)]
                weighed += [own] * (len(asked) or 1)
    return _layer(np.stack(weighed), classes)


def _topic_layer(
    mails: list[Sample], scores: list[Floats], labels: list[Floats], whole: Floats, request_layer: Floats
) -> Floats:
    weighed, classes = [], []
    for i, mail in enumerate(mails):
        if mail.requests:
            requests = probabilities(inputs.for_requests(mail.texts, scores[i], labels[i]), request_layer)
            weighed.append(inputs.for_topics(mail.texts, whole[i], labels[i], requests, bool(mail.subject)))
            classes += _topics(mail)
    return _layer(np.vstack(weighed), classes)


def _topics(mail: Sample) -> list[bool]:
    return [name in mail.requests for name in REQUESTS]


def _distinct_sentences(samples: list[Sample]) -> tuple[dict[str, LabelledSentence], list[int]]:
    first: dict[str, tuple[LabelledSentence, int]] = {}
    for sample in samples:
        for sentence in sample.body:
            first.setdefault(sentence.text, (sentence, sample.origin))
    return {text: pair[0] for text, pair in first.items()}, [pair[1] for pair in first.values()]


def _target(sentence: LabelledSentence) -> list[float]:
    names = sentence.categories or ("none",)
    return [*((label in names) / len(names) for label in SENTENCE_LABELS), float(sentence.urgent)]


def _layer(weighed: Floats, classes: Sequence[int]) -> Floats:
    model = LogisticRegression(C=LAYER_FREEDOM, max_iter=1000).fit(weighed, classes)
    layer = np.vstack([model.coef_.T, model.intercept_], dtype=np.float32)
    # With two classes scikit-learn keeps only the second's column.
    return np.hstack([np.zeros_like(layer), layer]) if layer.shape[1] == 1 else layer
