"""Orders a shortlist, and judges whether each passage answers the question or only lies near it.

Similarity alone barely tells the two apart, so several signs are weighed. The weights are fitted by
`python -m benchmarks.fit_search`, on shops in six trades.
"""

import math
from dataclasses import dataclass

from knowledge.documents.questions import Need
from knowledge.documents.retrieval import Shortlist
from knowledge.documents.terms import is_topic, terms_in, words_in
from knowledge.models import Passage

ORDER = {
    "closest_sentence": 6.4,
    "mean_sentence": 4.5,
    "in_one_sentence": 4.5,
    "in_headings": 2.5,
    "in_title": 1.6,
    "context_met": 3.3,
    "met": 3.5,
    "topics_met": 2.3,
    "place_met": 3.9,
    "heading_unasked": -1.2,
}
ANSWERS = {
    "bias": -2.1,
    "closest_sentence": 3.9,
    "context_met": 2.5,
    "met": 1.9,
    "missed": -1.4,
    "topics_met": 1.7,
    "extra_missed": -3.2,
}


@dataclass(frozen=True)
class Ranked:
    passage: Passage
    signs: dict[str, float]
    sentence_scores: list[float]
    possible: bool  # false when the question is about a service that no document mentions

    @property
    def score(self) -> float:
        return _weighed(ORDER, self.signs)

    @property
    def confidence(self) -> float:
        """That the passage answers, from 0 to 1."""
        return 1 / (1 + math.exp(-_weighed(ANSWERS, self.signs))) if self.possible else 0.0


def rank(found: Shortlist) -> list[Ranked]:
    return sorted((_judge(passage, found) for passage in found.passages), key=lambda entry: -entry.score)


def _judge(passage: Passage, found: Shortlist) -> Ranked:
    asked = [need for need in found.needs if need.asked]
    context = [need for need in found.needs if not need.asked]
    topics = [need for need in found.needs if need.topic]
    asked_topics = [need for need in topics if need.asked]
    extras = [need for need in asked if need.extra]

    # A sentence that was not among the nearest is at best as close as the last that was.
    floor = min(found.similarities.values(), default=0.0)
    similarities = [found.similarities.get(key, floor) for key in passage.vector_ids]
    headings = terms_in(f"{passage.title}. {passage.heading}", passage.language)
    sentences = [terms_in(sentence["text"], passage.language) for sentence in passage.sentences]
    whole = headings.union(*sentences)
    shares = [_share(asked, terms | headings) for terms in sentences]
    place = max((need.met_by(whole) for need in found.needs if need.place), default=0.0)

    signs = {
        "bias": 1.0,
        "closest_sentence": max(similarities),
        "mean_sentence": sum(similarities) / len(similarities),
        "in_one_sentence": max(_share(found.needs, terms | headings) for terms in sentences),
        "in_headings": _share(found.needs, headings),
        "in_title": _share(topics, terms_in(passage.title, passage.language)),
        "context_met": _met(context, whole) / (1 + _weight(found.needs)),
        "met": math.log1p(_met(asked, whole)),
        "missed": math.log1p(_weight(asked) - _met(asked, whole)),
        "topics_met": _share(topics, whole),
        # A country named in passing must not draw in a passage on some other subject.
        "place_met": place * (_share(asked_topics, whole) if asked_topics else 1.0),
        "extra_missed": max((1 - need.met_by(whole) for need in extras), default=0.0),
        "heading_unasked": float(_narrows(passage, found.needs)),
    }
    scores = [
        similarity + share + 0.3 * _share(asked, terms) + 0.2 * _share(context, terms)
        for similarity, share, terms in zip(similarities, shares, sentences, strict=False)
    ]
    return Ranked(passage, signs, scores, possible=not extras or any(need.passages for need in extras))


def _narrows(passage: Passage, needs: list[Need]) -> bool:
    """Whether the heading keeps the passage to a case, like customers abroad, that the mail never raises."""
    wanted = {term for need in needs for term in need.terms}
    return any(
        any(map(is_topic, word.meanings)) and wanted.isdisjoint(word.meanings + word.stems)
        for word in words_in(passage.heading, passage.language)
    )


def _weight(needs: list[Need]) -> float:
    return sum(need.weight for need in needs)


def _met(needs: list[Need], terms: frozenset[str]) -> float:
    return sum(need.weight * need.met_by(terms) for need in needs)


def _share(needs: list[Need], terms: frozenset[str]) -> float:
    return _met(needs, terms) / (_weight(needs) or 1)


def _weighed(weights: dict[str, float], signs: dict[str, float]) -> float:
    return sum(weight * signs[name] for name, weight in weights.items())
