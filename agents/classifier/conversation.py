"""Reads a short follow-up in the light of what we last wrote."""

import re
from dataclasses import replace
from itertools import pairwise

from django.utils.translation import gettext_noop

from agents.categories import action_for
from agents.classifier.scores import ScoredSentence, Scores
from agents.classifier.verdict import Verdict, request_of, unsure
from agents.classifier.vocabulary import is_question, says
from agents.notices import notice
from agents.state import Category, Mail, Turn
from knowledge.catalogue.picks import picks_in
from knowledge.documents.terms import topics_in

SHORT = 40  # words; a longer mail says for itself what it is about
TAKEN_UP = gettext_noop("It takes up what our last reply offered.")


def in_context(mail: Mail, scores: Scores, verdict: Verdict, language: str) -> Verdict:
    ours = next((turn for turn in reversed(mail["history"]) if turn["ours"]), None)
    if ours is None:
        return verdict
    if ours["skus"] and not ours["offered"] and (picking := _picking(scores, language)):
        # By itself, "the second one" sounds like a choice of times.
        rest = replace(scores, body=[sentence for sentence in scores.body if sentence not in picking])
        kept = [name for name in verdict.categories if _clearly_asks(rest, name)]
        return Verdict(list(dict.fromkeys(["product", *kept])), True, notice(TAKEN_UP))
    if category := _taken_up(ours, scores, language):
        # By itself, a bare "2" or "the second one" resembles many things.
        says_more = sum(len(sentence.text.split()) for sentence in _unsigned(scores)) > 6
        kept = [n for n in verdict.categories if says_more and n != category and _clearly_asks(scores, n)]
        return Verdict([category, *kept], True, notice(TAKEN_UP))
    # Someone whom we have written to is no stranger, whatever their mail resembles.
    if action_for(verdict.categories) == "ignore" and verdict.categories != ["thanks"]:
        return unsure()
    return verdict


def _picking(scores: Scores, language: str) -> list[ScoredSentence]:
    remark = _open_to_context(scores)
    if sum(len(sentence.text.split()) for sentence in remark) > SHORT:
        return []
    pointing = [s for s in remark if s.labels["order"] < 0.8 and any(picks_in(s.text, language))]
    # "Can I return the first one?" asks about terms.
    return [s for s in pointing if not (is_question(s.text) and topics_in(s.text, language))]


def _open_to_context(scores: Scores) -> list[ScoredSentence]:
    return [s for s in _unsigned(scores) if max(s.labels["policy"], s.labels["complaint"]) < 0.8]


def _taken_up(ours: Turn, scores: Scores, language: str) -> Category | None:
    """What "the second one" or "make it 5" is about."""
    remark = " ".join(sentence.text for sentence in _open_to_context(scores))
    length = len(remark.split())
    if length > SHORT:
        return None
    agrees = bool(re.search(r"\b\d{1,3}(?!\d)", remark)) or says("acceptances", remark, language)
    about_goods = length > 3 and (_clearly_asks(scores, "product") or _clearly_asks(scores, "order"))
    if ours["offered"] and (says("choices", remark, language) or (agrees and not about_goods)):
        return "meeting"
    if ours["skus"] and agrees and not (_clearly_asks(scores, "meeting") or _clearly_asks(scores, "order")):
        return "product"
    return None


def _unsigned(scores: Scores) -> list[ScoredSentence]:
    """The sentences before the signature, which has numbers of its own."""
    for position, (sentence, following) in enumerate(pairwise(scores.body), start=1):
        if sentence.labels["none"] < 0.5 <= following.labels["none"]:
            return scores.body[:position]
    return scores.body


def _clearly_asks(scores: Scores, category: Category) -> bool:
    return action_for([category]) == "respond" and any(
        request_of(sentence, [category]) and sentence.labels[category] >= 0.8 for sentence in scores.body
    )
