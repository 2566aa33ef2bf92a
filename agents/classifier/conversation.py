"""Reads a short follow-up in the light of what we last wrote."""

import re

from django.utils.translation import gettext_noop

from agents.categories import action_for
from agents.classifier.scores import Scores
from agents.classifier.verdict import Verdict, request_of, unsure
from agents.classifier.vocabulary import says
from agents.notices import notice
from agents.state import Category, Mail, Turn

SHORT = 40  # words; a longer mail says for itself what it is about


def in_context(mail: Mail, scores: Scores, verdict: Verdict, language: str) -> Verdict:
    ours = next((turn for turn in reversed(mail["history"]) if turn["ours"]), None)
    if ours is None:
        return verdict
    if category := _taken_up(ours, scores, verdict, language):
        reason = notice(gettext_noop("It takes up what our last reply offered."))
        kept = [name for name in verdict.categories if name != category and _clearly_asks(scores, name)]
        return Verdict([category, *kept], True, reason)
    # Someone whom we have written to is no stranger, whatever their mail resembles.
    if action_for(verdict.categories) == "ignore" and verdict.categories != ["thanks"]:
        return unsure()
    return verdict


def _taken_up(ours: Turn, scores: Scores, verdict: Verdict, language: str) -> Category | None:
    """What "the second one" or "make it 5" is about."""
    text = " ".join(sentence.text for sentence in scores.body)
    if len(text.split()) > SHORT:
        return None
    open_to_context = [s for s in scores.body if max(s.labels["policy"], s.labels["complaint"]) < 0.8]
    # A signature has numbers too.
    has_number = any(re.search(r"(?<![\d(+-])\b\d{1,3}(?![\d)-]| \d)", s.text) for s in open_to_context[:3])
    remark = " ".join(sentence.text for sentence in open_to_context)
    accepts, chooses = says("acceptances", remark, language), says("choices", remark, language)
    about_goods = _clearly_asks(scores, "product") or _clearly_asks(scores, "order")
    if ours["offered"] and (chooses or accepts or has_number) and not (about_goods and not chooses):
        return "meeting"
    if ours["skus"] and (has_number or accepts) and not _clearly_asks(scores, "meeting"):
        return None if _clearly_asks(scores, "order") else "product"
    return None


def _clearly_asks(scores: Scores, category: Category) -> bool:
    return action_for([category]) == "respond" and any(
        request_of(sentence, [category]) and sentence.labels[category] >= 0.8 for sentence in scores.body
    )
