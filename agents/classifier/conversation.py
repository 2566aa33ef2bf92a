"""Reads a short follow-up in the light of what we last wrote."""

import re
from dataclasses import replace
from itertools import pairwise

from django.utils.translation import gettext_noop

from agents import follow_ups
from agents.categories import action_for
from agents.classifier.orders import order_number
from agents.classifier.scores import ScoredSentence, Scores
from agents.classifier.verdict import Verdict, request_of, unsure
from agents.classifier.vocabulary import any_of, fold_in_place, is_question, says
from agents.notices import notice
from agents.state import Category, Mail, Turn
from knowledge.documents.terms import topics_in

SHORT = 40  # words; a longer mail says for itself what it is about
FEW = 6
TAKEN_UP = gettext_noop("It takes up what our last reply offered.")


def in_context(mail: Mail, scores: Scores, verdict: Verdict, language: str) -> Verdict:
    ours = next((turn for turn in reversed(mail["history"]) if turn["ours"]), None)
    if ours is None:
        return verdict
    if not ours["offered"] and (answer := _answer_to_quote(mail, scores, verdict, language)):
        return answer
    if category := _taken_up(ours, scores, language):
        # By itself, a bare "2" or "the second one" resembles many things.
        says_more = _length(_unsigned(scores)) > FEW
        return _taking_up(category, scores if says_more else replace(scores, body=[]), verdict, language)
    # More than a word of thanks may be an order or a cancellation, in words that we do not know.
    is_pending = follow_ups.is_open(ours) or ours.get("booked")
    if verdict.categories == ["thanks"] and is_pending and _length(_unsigned(scores)) > FEW:
        return unsure()
    # Whoever answers a quote has seldom ordered yet, and must not be asked for the order's number.
    if verdict.categories == ["order"] and follow_ups.is_open(ours) and not order_number(mail["text"]):
        return unsure()
    # Someone whom we have written to is no stranger, whatever their mail resembles.
    if action_for(verdict.categories) == "ignore" and verdict.categories != ["thanks"]:
        return unsure()
    return verdict


def accepts(mail: Mail, scores: Scores, language: str) -> bool:
    """Whether it answers an open quote with "we'll take them" or the like."""
    is_open = follow_ups.is_open(follow_ups.last_quoting(mail))
    return is_open and any(_buys(sentence.text, language) for sentence in _unsigned(scores))


def _buys(sentence: str, language: str) -> bool:
    pattern = rf"({any_of('before_refusals', language)} )?{any_of('purchases', language)}"
    return "?" not in sentence and any(not m[1] for m in re.finditer(pattern, fold_in_place(sentence)))


def _answer_to_quote(mail: Mail, scores: Scores, verdict: Verdict, language: str) -> Verdict | None:
    """By itself, "the second one" sounds like a choice of times, and "go ahead, thanks" like thanks."""
    last = follow_ups.last_quoting(mail)
    quote = follow_ups.open_quote(last, follow_ups.on_sale(last))
    remark = _open_to_context(scores)
    if quote is None or _length(remark) > SHORT or order_number(mail["text"]):
        return None
    answering = [
        sentence
        for sentence in remark
        if not _asks_on_a_policy_topic(sentence, language)
        and (_buys(sentence.text, language) or follow_ups.changes_in(sentence.text, language, quote))
    ]
    if not answering:
        return None
    rest = replace(scores, body=[sentence for sentence in scores.body if sentence not in answering])
    return _taking_up("product", rest, verdict, language)


def _taking_up(category: Category, rest: Scores, verdict: Verdict, language: str) -> Verdict:
    kept = [name for name in verdict.categories if _clearly_asks(rest, name)]
    if category == "product" and any(_asks_on_a_policy_topic(sentence, language) for sentence in rest.body):
        kept.append("policy")
    return Verdict(list(dict.fromkeys([category, *kept])), True, notice(TAKEN_UP))


def _asks_on_a_policy_topic(sentence: ScoredSentence, language: str) -> bool:
    """Unlike "Could you add 4 erasers to the quote?", whose words are also those of policies."""
    text = sentence.text
    adds_goods = says("additions", text, language) and sentence.labels["product"] > sentence.labels["policy"]
    return is_question(text) and bool(topics_in(text, language)) and not adds_goods


def _length(sentences: list[ScoredSentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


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
