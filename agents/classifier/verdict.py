"""Turns the model's probabilities into categories. The thresholds come from cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from django.utils.translation import gettext_noop

from agents.categories import NOTIFY
from agents.classifier.network import REQUESTS
from agents.classifier.scores import ScoredSentence, Scores
from agents.notices import notice
from agents.state import Category, Notice
from knowledge.categories import FILED

# Filing a customer is the worst mistake, so a modest chance of one is enough to keep a mail in sight.
ANSWER_FROM = 0.35
FILE_FROM = 0.75
SURE_FROM = 0.75
REQUEST_FROM = 0.5
FURTHER_REQUEST_FROM = 0.65
URGENT_FROM = 0.6
SUBJECT_WEIGHT = 0.6


@dataclass(frozen=True)
class Verdict:
    categories: list[Category]
    confident: bool
    reason: Notice


def judge(scores: Scores) -> Verdict:
    senders = scores.senders
    for_staff = sum(senders[name] for name in NOTIFY)
    if senders["customer"] >= max(ANSWER_FROM, for_staff):
        return as_customer(scores)
    if sum(senders[name] for name in FILED) < FILE_FROM:
        if for_staff >= 0.4:
            return _by_wording(likeliest(scores, NOTIFY), scores, confident=for_staff >= SURE_FROM)
        return unsure()
    kind = likeliest(scores, FILED)
    if kind == "thanks" and any(sentence.text.endswith("?") and _asks(sentence) for sentence in scores.body):
        return as_customer(scores)
    return _by_wording(kind, scores, confident=True)


def unsure() -> Verdict:
    return Verdict(["other"], False, notice(gettext_noop("It is not clear whether this needs a reply.")))


def likeliest(scores: Scores, senders: Sequence[str]) -> Category:
    return cast(Category, max(senders, key=lambda name: scores.senders[name]))


def as_customer(scores: Scores) -> Verdict:
    """What the mail asks for, taking for granted that a customer wrote it."""
    strength = {name: _strength(scores, name) for name in REQUESTS}
    main = max(strength, key=lambda name: strength[name])
    further = [
        name
        for sentence in scores.body
        if (name := request_of(sentence, REQUESTS))
        and (name == main or _chance(sentence, name) >= FURTHER_REQUEST_FROM)
    ]
    categories = cast(list[Category], list(dict.fromkeys([*further, main])))
    confident = scores.senders["customer"] >= SURE_FROM and strength[main] >= REQUEST_FROM
    if not confident:
        reason = gettext_noop("This may be a customer’s request, but its wording leaves room for doubt.")
        return Verdict(categories, False, notice(reason))
    clearest = max(scores.everything, key=lambda sentence: sentence.labels[main])
    return Verdict(categories, True, _quoting(clearest))


def request_of(sentence: ScoredSentence, among: Sequence[str]) -> Category | None:
    """Which of these requests the sentence makes, if any."""
    best = max(among, key=lambda name: sentence.labels[name], default=None)
    if best and _chance(sentence, best) >= 0.3 and _asks(sentence):
        return cast(Category, best)
    return None


def is_urgent(scores: Scores) -> bool:
    """A subject that shouts is not enough: the text must say what is at stake."""
    return any(sentence.urgency >= URGENT_FROM for sentence in scores.body or scores.everything)


def _asks(sentence: ScoredSentence) -> bool:
    return sum(_chance(sentence, name) for name in REQUESTS) >= REQUEST_FROM


def _chance(sentence: ScoredSentence, request: str) -> float:
    """In a customer's mail, a sentence's likeness to spam or a supplier's counts for only half against it."""
    possible = sum(sentence.labels[name] for name in (*REQUESTS, "thanks", "none"))
    return sentence.labels[request] / (possible + (1 - possible) / 2)


def _strength(scores: Scores, request: str) -> float:
    in_body = max((_chance(sentence, request) for sentence in scores.body), default=0.0)
    in_subject = _chance(scores.subject, request) if scores.subject else 0.0
    return in_body + (1 - in_body) * SUBJECT_WEIGHT * in_subject


def _by_wording(category: Category, scores: Scores, *, confident: bool) -> Verdict:
    clearest = max(scores.everything, key=lambda sentence: sentence.labels[category])
    return Verdict([category], confident, _quoting(clearest))


def _quoting(sentence: ScoredSentence) -> Notice:
    text = sentence.text if len(sentence.text) <= 120 else f"{sentence.text[:119]}…"
    return notice(gettext_noop("Sorted by its wording, above all: “%(sentence)s”"), sentence=text)
