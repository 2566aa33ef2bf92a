"""The example mails, cut as real mail is cut, and varied so that form does not give the label away."""

import hashlib
import random
from dataclasses import dataclass

from agents.classifier.inputs import REQUESTS, SENDERS
from agents.classifier.sentences import clauses, own_topic
from knowledge.languages import CODES
from knowledge.languages.examples import Example, LabelledSentence, examples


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
    return hashlib.sha256(repr(originals()).encode()).hexdigest()


def originals() -> list[Sample]:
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


def variants(samples: list[Sample]) -> list[Sample]:
    """Each mail once more: bare if it had a greeting or a subject, and among pleasantries if not."""
    chance = random.Random(0)
    fillers = {
        code: [s for x in samples if x.example.language == code for s in x.body if _is_filler(s)]
        for code in CODES
    }
    varied = []
    for sample in samples:
        body = tuple(sentence for sentence in sample.body if not _is_filler(sentence))
        if body == sample.body:
            first, *rest = chance.sample(fillers[sample.example.language], chance.randint(2, 4))
            body = (first, *body, *rest)
        subject = sample.subject if chance.random() < 0.5 or not body else ""
        varied.append(Sample(sample.origin, sample.example, subject, body))
    return varied
