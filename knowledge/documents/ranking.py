"""Orders a shortlist, judges whether each passage answers or only lies near, and which sentence does.

Similarity alone barely tells these apart, so several signs are weighed. The weights are fitted by
`python -m benchmarks.fit_search`, on shops in many trades.
"""

import math
from dataclasses import dataclass

from knowledge.documents import goods
from knowledge.documents.profiles import Profile
from knowledge.documents.questions import Need
from knowledge.documents.retrieval import Shortlist
from knowledge.models import Passage

Signs = dict[str, float]

ORDER = {
    "closest_sentence": 2.3,
    "same_matter": 3.3,
    "same_matter_alone": 2.6,
    "near_matter": 3.6,
    "goods": 0.9,
    "goods_around": 2.2,
    "in_one_sentence": 3.5,
    "in_headings": 0.6,
    "named_in_headings": 1.3,
    "in_title": 2.8,
    "context_met": 1.3,
    "met": 3.4,
    "place_met": 1.4,
}
ANSWERS = {
    "bias": -3.8,
    "closest_sentence": 2.6,
    "same_matter": 3.0,
    "near_matter": 2.5,
    "goods": 0.5,
    "context_met": 3.0,
    "met": 1.1,
    "missed": -1.1,
    "topics_met": 1.2,
    "extra_missed": -1.9,
}
SENTENCE = {
    "closeness": 2.6,
    "same_matter": 3.4,
    "near_matter": 3.2,
    "met": 1.1,
    "met_with_headings": 2.6,
    "context_met": 1.4,
    "names_met": 0.5,
    "has_figure": 1.1,
    "introduces": -1.6,
}
NEAR = 3.0  # by about this much, the same rule scores differently in two languages


@dataclass(frozen=True)
class Ranked:
    passage: Passage
    profile: Profile
    signs: Signs
    possible: bool  # false when the question is about a service that no document mentions

    @property
    def score(self) -> float:
        return _weighed(ORDER, self.signs)

    @property
    def confidence(self) -> float:
        """That the passage answers, from 0 to 1."""
        return 1 / (1 + math.exp(-_weighed(ANSWERS, self.signs))) if self.possible else 0.0

    def is_as_good_as(self, other: "Ranked") -> bool:
        """It scores near the other, and has as much of what was asked."""
        covers = all(self.signs[name] >= other.signs[name] for name in ("topics_met", "place_met"))
        return covers and self.score >= other.score - NEAR


def rank(found: Shortlist) -> list[Ranked]:
    extras = [need for need in found.needs if need.asked and need.extra]
    possible = not extras or any(need.passages for need in extras)
    judged = (
        Ranked(passage, profile, _signs(profile, found), possible)
        for passage, profile in zip(found.passages, found.profiles, strict=True)
    )
    return sorted(judged, key=lambda entry: -entry.score)


def _signs(profile: Profile, found: Shortlist) -> Signs:
    asked = [need for need in found.needs if need.asked]
    context = [need for need in found.needs if not need.asked]
    topics = [need for need in found.needs if need.topic]
    asked_topics = [need for need in topics if need.asked]
    named = [need for need in asked if not need.meanings and need.met_by(profile.headings) == 1]
    question = found.question
    whole, met = profile.whole, _met(asked, profile.whole)
    place = max((need.met_by(whole) for need in found.needs if need.place), default=0.0)
    return {
        "bias": 1.0,
        "closest_sentence": float((profile.vectors @ found.vector).max()),
        "same_matter": float((profile.matters.likeliest @ found.matters.likeliest).max()),
        "same_matter_alone": float((profile.matters.likeliest @ found.own_matters.likeliest).max()),
        "near_matter": float((profile.matters.leaning @ found.matters.leaning).max()),
        "goods": goods.shared(question.text, question.language, profile.goods),
        "goods_around": goods.shared(". ".join(question.context), question.language, profile.goods),
        "in_one_sentence": max(_share(found.needs, terms | profile.headings) for terms in profile.sentences),
        "in_headings": _share(found.needs, profile.headings),
        "named_in_headings": _weight(named) / (_weight(asked) or 1),
        "in_title": _share(topics, profile.title),
        "context_met": _met(context, whole) / (1 + _weight(found.needs)),
        "met": math.log1p(met),
        "missed": math.log1p(_weight(asked) - met),
        "topics_met": _share(topics, whole),
        # A country named in passing must not draw in a passage on some other subject.
        "place_met": place * (_share(asked_topics, whole) if asked_topics else 1.0),
        "extra_missed": max((1 - need.met_by(whole) for need in asked if need.extra), default=0.0),
    }


def sentence_scores(entry: Ranked, found: Shortlist) -> list[float]:
    """For each sentence, the logarithm of the odds that it is the one that answers."""
    return [_weighed(SENTENCE, signs) for signs in sentence_signs(entry, found)]


def sentence_signs(entry: Ranked, found: Shortlist) -> list[Signs]:
    asked = [need for need in found.needs if need.asked]
    context = [need for need in found.needs if not need.asked]
    names = [need for need in found.needs if need.place or not need.meanings]
    profile = entry.profile
    closeness = (profile.vectors @ found.vector).tolist()
    same = (profile.matters.likeliest @ found.matters.likeliest).tolist()
    near = (profile.matters.leaning @ found.matters.leaning).tolist()
    return [
        {
            "closeness": closeness[at],
            "same_matter": same[at],
            "near_matter": near[at],
            "met": _share(asked, terms),
            "met_with_headings": _share(asked, terms | profile.headings),
            "context_met": _share(context, terms),
            "names_met": _met(names, terms),
            "has_figure": float(any(map(str.isdigit, sentence["text"]))),
            "introduces": float(sentence["text"].endswith((":", "?"))),
        }
        for at, (sentence, terms) in enumerate(zip(entry.passage.sentences, profile.sentences, strict=True))
    ]


def _weight(needs: list[Need]) -> float:
    return sum(need.weight for need in needs)


def _met(needs: list[Need], terms: frozenset[str]) -> float:
    return sum(need.weight * need.met_by(terms) for need in needs)


def _share(needs: list[Need], terms: frozenset[str]) -> float:
    return _met(needs, terms) / (_weight(needs) or 1)


def _weighed(weights: Signs, signs: Signs) -> float:
    return sum(weight * signs[name] for name, weight in weights.items())
