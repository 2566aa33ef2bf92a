"""Turns the model's probabilities into categories. The thresholds come from cross-validation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from django.utils.translation import gettext_noop

from agents.categories import NOTIFY, action_for
from agents.classifier.inputs import REQUESTS
from agents.classifier.orders import order_number
from agents.classifier.scores import ScoredSentence, Scores
from agents.classifier.vocabulary import any_of, fold_in_place, is_question, says
from agents.notices import notice
from agents.state import Category, Notice
from knowledge.categories import FILED

# Filing a customer is the worst mistake, so a modest chance of one is enough to keep a mail in sight.
ANSWER_FROM = 0.2
POSSIBLE_FROM = 0.1
SARCASM_FROM = 0.04
BARELY_FROM = 0.025
RULED_OUT = 0.005
FILE_FROM = 0.7
SURE_FROM = 0.75
TOPIC_FROM = 0.4
PLAIN_THANKS = 0.99
PROPOSES_FROM = 0.6
OVER_RIVAL = 0.4  # a customer need only be this share as likely as a supplier or an advertiser
STAFF_FROM = 0.4

# How likely a sentence must be to make a request.
REQUEST_FROM = 0.5
STATED_FROM = 0.65
CLEAR_FROM = 0.85
UNMISTAKABLE_FROM = 0.97

URGENT_FROM = 0.5
URGENT_ENQUIRY_FROM = 0.9
ALARMING_FROM = 0.3
WANTS = ("product", "policy", "meeting")
SHORT_MAIL = 8  # sentences
TERSE = 12  # words


@dataclass(frozen=True)
class Verdict:
    categories: list[Category]
    confident: bool
    reason: Notice


def judge(scores: Scores) -> Verdict:
    senders = scores.senders
    for_staff = sum(senders[name] for name in NOTIFY)
    if _calls_us_customer(scores) and senders["customer"] + senders["business"] >= 0.5:
        return _for_staff(scores, for_staff)
    if _signs_as_supplier(scores) and senders["spam"] + senders["newsletter"] < 0.5:
        return _by_wording("business", scores, confident=False)
    rival = max(for_staff, senders["spam"] + senders["newsletter"])
    if senders["customer"] >= max(ANSWER_FROM, OVER_RIVAL * rival) or _asks_clearly(scores):
        return as_customer(scores)
    if sum(senders[name] for name in FILED) < FILE_FROM:
        return _for_staff(scores, for_staff) if for_staff >= STAFF_FROM else unsure()
    kind = likeliest(scores, FILED)
    if kind == "thanks":
        return _thanks(scores)
    if senders["customer"] >= (BARELY_FROM if _is_terse(scores) or _makes_request(scores) else POSSIBLE_FROM):
        return unsure()
    return unsure() if _opens_with_request(scores) else _by_wording(kind, scores, confident=True)


def _thanks(scores: Scores) -> Verdict:
    """Thanks often come with one more thing, and are not always meant."""
    is_plain = scores.senders["thanks"] >= PLAIN_THANKS  # then a question may be only for effect
    asks = any("?" in s.text and request_of(s, WANTS if is_plain else REQUESTS) for s in scores.body)
    if _makes_request(scores) or asks:
        return as_customer(scores)
    says_more = any(says("instructions", sentence.text) for sentence in scores.body)
    grumbles = not is_plain and any(sentence.labels["complaint"] >= TOPIC_FROM for sentence in scores.body)
    if says_more or grumbles or scores.senders["customer"] >= SARCASM_FROM:
        return unsure()
    return _by_wording("thanks", scores, confident=True)


def _for_staff(scores: Scores, chance: float) -> Verdict:
    verdict = _by_wording(likeliest(scores, NOTIFY), scores, confident=chance >= SURE_FROM)
    # A landlord or a supplier who proposes a definite time needs the calendar, as a customer would.
    proposes_time = any(
        (
            s.labels["meeting"] >= 0.7
            or (s.labels["meeting"] >= 0.2 and s.requests["meeting"] >= PROPOSES_FROM)
        )
        and re.search(r"\d", s.text)
        for s in scores.body
    )
    if verdict.categories == ["business"] and proposes_time:
        return Verdict(["business", "meeting"], False, verdict.reason)
    return verdict


def unsure() -> Verdict:
    return Verdict(["other"], False, notice(gettext_noop("It is not clear whether this needs a reply.")))


def likeliest(scores: Scores, senders: Sequence[str]) -> Category:
    return cast(Category, max(senders, key=lambda name: scores.senders[name]))


def as_customer(scores: Scores) -> Verdict:
    """What the mail asks for, taking for granted that a customer wrote it."""
    main = max(REQUESTS, key=lambda name: scores.topics[name])
    asked = [name for name in REQUESTS if name == main or scores.topics[name] >= TOPIC_FROM]
    if any(map(_asks_about_terms, scores.body)):
        asked.append("policy")
    in_order = [name for sentence in scores.body if (name := request_of(sentence, asked))]
    categories = cast(list[Category], list(dict.fromkeys([*in_order, *asked])))
    if "complaint" in categories and "order" not in categories and _names_an_order(scores):
        categories.append("order")
    confident = scores.senders["customer"] >= SURE_FROM and scores.topics[main] >= REQUEST_FROM
    if not confident:
        reason = gettext_noop("This may be a customer’s request, but its wording leaves room for doubt.")
        return Verdict(categories, False, notice(reason))
    clearest = max(scores.everything, key=lambda sentence: sentence.labels[main])
    return Verdict(categories, True, _quoting(clearest))


def request_of(sentence: ScoredSentence, among: Sequence[str]) -> Category | None:
    """Which of these requests the sentence makes, if any."""
    if "policy" in among and _asks_about_terms(sentence):
        return "policy"
    best = max(among, key=lambda name: sentence.requests[name], default=None)
    if best and sentence.requests[best] >= 0.25 and sum(sentence.requests.values()) >= REQUEST_FROM:
        return cast(Category, best)
    return None


def _asks_about_terms(sentence: ScoredSentence) -> bool:
    """By its own words: beside a request for a price it would pass for part of that, unanswered."""
    return sentence.labels["policy"] >= max(TOPIC_FROM, *sentence.labels.values()) and is_question(
        sentence.text
    )


def is_urgent(scores: Scores, categories: Sequence[Category]) -> bool:
    """Scams are always in a hurry, so only a customer, a supplier or an authority is believed."""
    if action_for(categories) != "respond" and "business" not in categories:
        return False
    if any(says("alarms", sentence.text) for sentence in scores.everything):
        return scores.urgency >= ALARMING_FROM
    # People explain what they are shopping for with leaks, allergies and crying babies.
    only_enquires = set(categories) <= {"product", "policy"}
    return scores.urgency >= (URGENT_ENQUIRY_FROM if only_enquires else URGENT_FROM)


def _asks_clearly(scores: Scores) -> bool:
    """Sales pitches ask for meetings too, and long advertisements ask questions for effect."""
    if len(scores.body) > SHORT_MAIL or scores.senders["customer"] < RULED_OUT:
        return False
    enough = CLEAR_FROM if scores.senders["customer"] >= POSSIBLE_FROM else UNMISTAKABLE_FROM
    return clearest_question(scores) >= enough


def clearest_question(scores: Scores) -> float:
    """How plainly any question asks about goods, terms or an order."""
    questions = [sentence for sentence in scores.body if "?" in sentence.text]
    return max((s.labels[name] for s in questions for name in ("product", "policy", "order")), default=0)


def _makes_request(scores: Scores) -> bool:
    """Orders and complaints are left out, because a note of thanks often recalls one."""
    clearest = max(sentence.labels[name] for sentence in scores.body for name in WANTS)
    return len(scores.body) <= SHORT_MAIL and clearest >= STATED_FROM


def _opens_with_request(scores: Scores) -> bool:
    """A customer's few words may stand above a long pasted advertisement, which outweighs them."""
    opening = [sentence for sentence in scores.body if sentence.labels["none"] < 0.5][:2]
    return any(sum(sentence.labels[name] for name in REQUESTS) >= CLEAR_FROM for sentence in opening)


def _calls_us_customer(scores: Scores) -> bool:
    """A supplier writes of orders and invoices in the same words as a customer, but greets us as one."""
    return any(re.match(any_of("supplier_greetings"), fold_in_place(s.text)) for s in scores.body[:2])


def _signs_as_supplier(scores: Scores) -> bool:
    """Only beside an order or an invoice: people who work in those departments also shop."""
    signature = [s.text for s in scores.body[1:][-3:] if len(s.text.split()) <= 6 and s.text[-1] not in ".?!"]
    about_an_order = scores.topics["order"] == max(scores.topics.values())
    return about_an_order and any(says("supplier_signatures", line) for line in signature)


def _is_terse(scores: Scores) -> bool:
    """A few words are too little to file a mail on."""
    return sum(len(sentence.text.split()) for sentence in scores.everything) <= TERSE


def _names_an_order(scores: Scores) -> bool:
    return any(order_number(sentence.text) for sentence in scores.everything)


def _by_wording(category: Category, scores: Scores, *, confident: bool) -> Verdict:
    clearest = max(scores.everything, key=lambda sentence: sentence.labels[category])
    return Verdict([category], confident, _quoting(clearest))


def _quoting(sentence: ScoredSentence) -> Notice:
    text = sentence.text if len(sentence.text) <= 120 else f"{sentence.text[:119]}…"
    return notice(gettext_noop("Sorted by its wording, above all: “%(sentence)s”"), sentence=text)
