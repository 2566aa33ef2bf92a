"""The built-in reading. A person's word comes first, then rules, headers, corrections and the model."""

import re
from typing import cast

from django.utils.translation import gettext_noop

from agents.categories import RESPOND, action_for
from agents.classifier.conversation import accepts, in_context
from agents.classifier.evidence import own_words, thanks_without_signature, with_catalogue, with_signature
from agents.classifier.language import language_of
from agents.classifier.memory import follow_corrections
from agents.classifier.orders import lone_number, order_number, unexplained_code
from agents.classifier.questions import questions_in
from agents.classifier.scores import Scores, score
from agents.classifier.sentences import topic
from agents.classifier.verdict import (
    STATED_FROM,
    Verdict,
    clearest_question,
    is_urgent,
    judge,
    likeliest,
    request_of,
)
from agents.notices import notice
from agents.state import BUILT_IN, Category, Mail, Reading, Sentence
from agents.trace import Trace
from knowledge.models import Rule, Shop
from knowledge.rules import rules_for

# Answers to our own mail quote our words, so no rule or wording may make a request of them.
ECHOES = {
    "bounce": gettext_noop("Its headers say that it is a delivery report."),
    "auto_reply": gettext_noop("Its headers say that it is an automatic reply."),
    "receipt": gettext_noop("Its headers say that it is a read receipt."),
}
CUSTOMER_DESPITE_HEADERS = 0.6
ASKER_DESPITE_HEADERS = 0.05
UNANSWERED_READ = 4


def read_mail(mail: Mail, trace: Trace) -> Reading:
    language = language_of(mail, Shop.current().language)
    with trace.step("rules") as step:
        rules = rules_for(sender=mail["correspondent"], subject=mail["subject"], text=mail["text"])
        verdict = _settled(mail, rules)
        step["result"] = ", ".join(rule.name for rule in rules) or "none"
    scores = None
    if verdict is None or action_for(verdict.categories) != "ignore":
        with trace.step("encoder") as step:
            scores = _scores(mail)
            verdict = verdict or _by_content(mail, scores, language)
            step["result"] = ", ".join(verdict.categories)
    reading = _reading(mail["subject"], scores, verdict, language)
    reading["order_number"] = _order_number(mail, verdict.categories)
    if scores and "product" in verdict.categories and accepts(mail, scores, language):
        reading["accepts"] = True
    reading["assignee"] = next((r.assignee_id for r in rules if r.assignee and r.assignee.is_active), None)
    if reading["action"] == "respond":
        _cover_unanswered(reading, mail)
    return reading


def _scores(mail: Mail) -> Scores | None:
    scores = score(mail["subject"], mail["text"])
    return scores and own_words(mail["text"], scores)


def _settled(mail: Mail, rules: list[Rule]) -> Verdict | None:
    """The verdict when it does not depend on the wording."""
    if categories := mail.get("categories"):
        return Verdict(list(categories), True, notice(gettext_noop("A person chose the category.")))
    if mail["machine"] in ECHOES:
        return Verdict(["automated"], True, notice(ECHOES[mail["machine"]]))
    if rule := next((rule for rule in rules if rule.category or rule.ignore), None):
        reason = notice(gettext_noop("The rule “%(name)s” applies."), name=rule.name)
        return Verdict([cast(Category, rule.category or "automated")], True, reason)
    return None


def _by_content(mail: Mail, scores: Scores | None, language: str) -> Verdict:
    if re.search(r"^METHOD:(REQUEST|CANCEL|COUNTER)", mail["calendar"], re.MULTILINE | re.IGNORECASE):
        return _invitation(mail, scores)
    if scores is None:
        return Verdict(["other"], False, notice(gettext_noop("It has no text to go by.")))
    if mail["machine"]:
        return follow_corrections(scores, _bulk(mail, scores), mail["id"])
    verdict = thanks_without_signature(scores, judge(scores))
    verdict = with_signature(mail, with_catalogue(scores, verdict))
    verdict = follow_corrections(scores, verdict, mail["id"])
    if verdict.categories == ["thanks"] and mail["attachments"]:
        verdict = Verdict(["other"], False, notice(gettext_noop("It says thanks, but has an attachment.")))
    return in_context(mail, scores, verdict, language)


def _invitation(mail: Mail, scores: Scores | None) -> Verdict:
    verdict = judge(scores) if scores else None
    doubted = verdict is not None and verdict.categories in (["spam"], ["newsletter"])
    asked: list[Category] = []
    if verdict and verdict.confident and not mail["machine"]:
        asked = [name for name in verdict.categories if name in ("product", "policy")]
    reason = notice(gettext_noop("It carries a calendar invitation."))
    return Verdict(["meeting", *asked], not doubted, reason)


def _bulk(mail: Mail, scores: Scores) -> Verdict:
    """Web forms and group addresses put a machine's headers on customers' mail too."""
    offers_way_out = any(sentence.labels["newsletter"] >= 0.9 for sentence in scores.body[-2:])
    asks = clearest_question(scores) >= STATED_FROM and not offers_way_out
    if scores.senders["customer"] >= (ASKER_DESPITE_HEADERS if asks else CUSTOMER_DESPITE_HEADERS):
        reason = gettext_noop("Its headers say that a machine sent it, but it reads like a customer’s.")
        return Verdict(["other"], False, notice(reason))
    usual: Category = "newsletter" if mail["machine"] == "list" else "automated"
    kind = likeliest(scores, ("newsletter", "spam", "automated"))
    reason = gettext_noop("Its headers say that it was sent to a list or by a machine.")
    return Verdict([kind if scores.senders[kind] >= 0.8 else usual], True, notice(reason))


def _reading(subject: str, scores: Scores | None, verdict: Verdict, language: str) -> Reading:
    action = action_for(verdict.categories)
    sentences = _sentences(scores, verdict.categories) if scores and action != "ignore" else []
    return Reading(
        language=language,
        categories=verdict.categories,
        action=action,
        urgent=scores is not None and is_urgent(scores, verdict.categories),
        confident=verdict.confident,
        reason=verdict.reason,
        sentences=sentences,
        questions=questions_in(sentences, topic(subject), language),
        order_number=None,
        assignee=None,
        reader=BUILT_IN,
    )


def _sentences(scores: Scores, categories: list[Category]) -> list[Sentence]:
    """Each request has a sentence for its specialist to read, even if it must be the subject."""
    requests = [name for name in categories if name in RESPOND]
    scored = scores.everything
    labels = [None if s is scores.subject else request_of(s, requests) for s in scored]
    for request in requests:
        if request not in labels and (free := [i for i, label in enumerate(labels) if label is None]):
            labels[max(free, key=lambda i: scored[i].requests[request])] = request
    return [
        Sentence(text=sentence.text, category=label)
        for sentence, label in zip(scored, labels, strict=True)
        if label or sentence is not scores.subject
    ]


def _order_number(mail: Mail, categories: list[Category]) -> str | None:
    earlier = [turn["text"] for turn in reversed(mail["history"]) if not turn["ours"]]
    found = (order_number(text) for text in (mail["text"], mail["subject"], *earlier))
    if number := next(filter(None, found), None):
        return number
    is_answer = any(turn["ours"] for turn in mail["history"]) and {"order", "complaint"} & {*categories}
    if is_answer and (number := lone_number(mail["text"])):
        return number
    return unexplained_code(f"{mail['subject']}\n{mail['text']}") if "order" in categories else None


def _cover_unanswered(reading: Reading, mail: Mail) -> None:
    """One reply answers all that is open, so the earlier mails' requests go first."""
    unanswered = [turn for turn in mail["history"] if not turn["ours"] and not turn["answered"]]
    for turn in reversed(unanswered[-UNANSWERED_READ:]):
        if scores := score(mail["subject"] if turn is mail["history"][0] else "", turn["text"]):
            earlier = _reading(mail["subject"], scores, judge(scores), reading["language"])
            if earlier["action"] != "respond":
                continue
            if "categories" not in mail:
                reading["categories"] = list(dict.fromkeys(earlier["categories"] + reading["categories"]))
            reading["sentences"] = earlier["sentences"] + reading["sentences"]
            reading["questions"] = list(dict.fromkeys(earlier["questions"] + reading["questions"]))
            reading["urgent"] |= earlier["urgent"]
