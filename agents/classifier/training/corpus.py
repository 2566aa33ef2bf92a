"""The example mails, cut as real mail is cut, and varied so that form does not give the label away."""

import hashlib
import random
from collections import defaultdict
from dataclasses import dataclass

from agents.classifier.inputs import REQUESTS, SENDERS
from agents.classifier.sentences import clauses, own_topic
from knowledge.languages import CODES
from knowledge.languages.examples import PADDING, Example, LabelledSentence, examples


@dataclass(frozen=True)
class Sample:
    """One way of writing an example."""

    origin: int  # the example's position; its variants are held out together
    example: Example
    subject: str
    body: tuple[LabelledSentence, ...]

    @property
    def texts(self) -> list[str]:
        return ([self.subject] if self.subject else []) + [sentence.text for sentence in self.body]

    @property
    def requests(self) -> set[str]:
        """What a customer asks for. A sales pitch may ask for a meeting too, but is owed none."""
        named = {name for sentence in self.body for name in sentence.categories}
        return named.intersection(REQUESTS) if self.sender == "customer" else set()

    @property
    def urgent(self) -> bool:
        return any(sentence.urgent for sentence in self.body)

    @property
    def sender(self) -> str:
        return self.example.kind if self.example.kind in SENDERS else "customer"


def all_examples() -> list[Example]:
    return [example for code in CODES for example in examples(code)]


def fingerprint() -> str:
    """Changes with any example, so that stale weights are noticed."""
    return hashlib.sha256(repr((originals(), paddings())).encode()).hexdigest()


def originals() -> list[Sample]:
    return [sample for sample in _samples() if sample.example.kind not in PADDING]


def paddings() -> list[Sample]:
    return [sample for sample in _samples() if sample.example.kind in PADDING]


def _samples() -> list[Sample]:
    return [
        Sample(
            origin, example, own_topic(example.subject), tuple(c for s in example.sentences for c in _cut(s))
        )
        for origin, example in enumerate(all_examples())
    ]


def _cut(sentence: LabelledSentence) -> list[LabelledSentence]:
    parts = clauses(sentence.text)
    if len(parts) > 1 and len(parts) == len(sentence.categories):
        pairs = zip(parts, sentence.categories, strict=True)
        return [LabelledSentence(part, (category,), sentence.urgent) for part, category in pairs]
    return [LabelledSentence(part, sentence.categories, sentence.urgent) for part in parts]


def _is_filler(sentence: LabelledSentence) -> bool:
    return not sentence.categories and not sentence.urgent


def variants(samples: list[Sample], padding: list[Sample]) -> list[Sample]:
    """Each mail once more: stripped of its pleasantries, or among those of another writer."""
    chance = random.Random(0)
    blocks = defaultdict(list)
    for block in padding:
        blocks[block.example.language, block.example.kind].append(block.body)
    varied = []
    for sample in samples:
        body = tuple(sentence for sentence in sample.body if not _is_filler(sentence))
        if body == sample.body or chance.random() < 0.5:
            opening, closing = (chance.choice(blocks[sample.example.language, k] or [()]) for k in PADDING)
            body = (*opening[: chance.randint(0, 3)], *sample.body, *closing)
        subject = sample.subject if chance.random() < 0.5 or not body else ""
        varied.append(Sample(sample.origin, sample.example, subject, body))
    return varied
