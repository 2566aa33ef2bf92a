"""Orders a shortlist, and judges whether each passage answers the question or only lies near it."""

import math
from dataclasses import dataclass

from knowledge.documents.questions import Need
from knowledge.documents.retrieval import Shortlist
from knowledge.documents.terms import terms_in
from knowledge.models import Passage

ORDER = {
    "sentence": 4.0,
    "heading": 1.0,
    "sentence_terms": 2.0,
    "passage_terms": 3.0,
    "heading_terms": 1.0,
    "context_terms": 1.0,
}
ANSWERS = {"bias": -3.0, "sentence": 5.0, "passage_terms": 3.0, "topic_absent": -3.0}


@dataclass(frozen=True)
class Ranked:
    passage: Passage
    signs: dict[str, float]
    sentence_scores: list[float]
    score: float
    confidence: float  # that it answers, from 0 to 1


def rank(found: Shortlist) -> list[Ranked]:
    ranked = [_judge(passage, found) for passage in found.passages]
    return sorted(ranked, key=lambda entry: -entry.score)


def _judge(passage: Passage, found: Shortlist) -> Ranked:
    asked = [need for need in found.needs if need.asked]
    context = [need for need in found.needs if not need.asked]
    floor = min(found.similarities.values(), default=0.0)
    heading, *similarities = (found.similarities.get(key, floor) for key in passage.vector_ids)
    heading_terms = terms_in(passage.heading, passage.language)
    above = heading_terms | terms_in(passage.title, passage.language)
    sentence_terms = [terms_in(sentence["text"], passage.language) for sentence in passage.sentences]
    whole = above.union(*sentence_terms)
    covered = [_coverage(asked, terms | above) for terms in sentence_terms]
    topics = [need for need in asked if need.topic]
    others = [need for need in asked if not need.known]
    signs = {
        "bias": 1.0,
        "sentence": max(similarities),
        "sentences": sum(similarities) / len(similarities),
        "heading": heading,
        "sentence_terms": max(covered),
        "passage_terms": _coverage(asked, whole),
        "heading_terms": _coverage(asked, heading_terms),
        "title_terms": _coverage(asked, above),
        "context_terms": _met(context, whole) / (1 + sum(need.weight for need in context)),
        "evidence": math.log1p(_met(asked, whole)),
        "topic_met": _coverage(topics, whole),
        "topic_missed": max((need.weight * (1 - need.met_by(whole)) for need in topics), default=0.0),
        "topic_absent": float(any(not need.passages for need in topics)),
        "words_absent": math.log1p(sum(1 - max(need.passages.values(), default=0) for need in others)),
        "words_missed": math.log1p(sum(1 - need.met_by(whole) for need in others)),
        "same_language": float(passage.language == found.question.language),
    }
    scores = [
        similarity + share + 0.3 * _coverage(asked, terms) + 0.2 * _coverage(context, terms)
        for similarity, share, terms in zip(similarities, covered, sentence_terms, strict=True)
    ]
    return Ranked(passage, signs, scores, _sum(ORDER, signs), 1 / (1 + math.exp(-_sum(ANSWERS, signs))))


def _met(needs: list[Need], terms: frozenset[str]) -> float:
    return sum(need.weight * need.met_by(terms) for need in needs)


def _coverage(needs: list[Need], terms: frozenset[str]) -> float:
    return _met(needs, terms) / (sum(need.weight for need in needs) or 1)


def _sum(weights: dict[str, float], signs: dict[str, float]) -> float:
    return sum(weight * signs[name] for name, weight in weights.items())
