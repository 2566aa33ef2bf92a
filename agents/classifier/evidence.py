"""Second looks at a mail that the model did not take for a customer's."""

import re
from functools import cache
from itertools import dropwhile

from django.utils.translation import gettext_noop

from agents.categories import action_for
from agents.classifier.inputs import REQUESTS
from agents.classifier.scores import ScoredSentence, Scores, score
from agents.classifier.sentences import CHARACTERS_READ
from agents.classifier.verdict import Verdict, as_customer, judge, request_of, unsure
from agents.classifier.vocabulary import fold_in_place
from agents.notices import notice
from agents.replies.names import first_name
from agents.state import Mail
from knowledge.catalogue.matching import mentions
from knowledge.languages import in_every_language
from knowledge.text import fold

LOOK_UP_FROM = 0.02  # a smaller chance of a customer is not worth a search of the catalogue
ANSWER_FROM = 0.1
ABOUT_GOODS_FROM = 0.6
SENTENCES_LOOKED_UP = 3
SIGNATURE_LINES = 5


def own_words(text: str, scores: Scores) -> Scores:
    """A question written above a forwarded newsletter counts, and the newsletter does not."""
    if scores.senders["customer"] >= 0.5:
        return scores
    rule = _forward_rule().search(fold_in_place(text[:CHARACTERS_READ]))
    note = score("", text[: rule.start()]) if rule else None
    if note is None:
        return scores
    asks = any("?" in sentence.text for sentence in note.body)
    requests = any(request_of(sentence, REQUESTS) for sentence in note.body)
    action = action_for(judge(note).categories)
    return note if (action == "respond" and requests) or (asks and action != "ignore") else scores


def thanks_without_signature(scores: Scores, verdict: Verdict) -> Verdict:
    """Under a word of thanks, an address or a job title can outweigh it and pass for a request."""
    if verdict.categories != ["other"] or scores.senders["thanks"] < 0.5:
        return verdict
    said = list(dropwhile(_may_be_signature, reversed(scores.body[1:])))[::-1]
    if len(scores.body) - len(said) <= 2:  # a name alone does no harm
        return verdict
    subject = scores.subject.text if scores.subject else ""
    unsigned = score(subject, "\n".join(sentence.text for sentence in [scores.body[0], *said]))
    return second if unsigned and (second := judge(unsigned)).categories == ["thanks"] else verdict


def _may_be_signature(sentence: ScoredSentence) -> bool:
    is_label = len(sentence.text.split()) <= 6 and sentence.text[-1] not in ".?!"
    return is_label and sentence.labels["none"] == max(sentence.labels.values())


@cache
def _forward_rule() -> re.Pattern[str]:
    marks = "|".join(in_every_language("mail", "forwarded") + in_every_language("mail", "original_message"))
    return re.compile(rf"^[-_=*> ]{{0,40}}(?:{marks}) ?(?::|[-_=*]{{2}})", re.MULTILINE)


def with_catalogue(scores: Scores, verdict: Verdict) -> Verdict:
    """Whoever asks for something that this shop sells is most likely a customer."""
    action, chance = action_for(verdict.categories), scores.senders["customer"]
    if action == "respond" or chance < LOOK_UP_FROM or not (wanted := _asked_for(scores)):
        return verdict
    if chance < ANSWER_FROM:
        return unsure() if action == "ignore" else verdict
    reason = gettext_noop("Its wording leaves room for doubt, but it asks for “%(phrase)s”, which you sell.")
    return Verdict(as_customer(scores).categories, False, notice(reason, phrase=wanted))


def with_signature(mail: Mail, verdict: Verdict) -> Verdict:
    """Wording alone does not make a machine of someone whose headers are a person's and who signs."""
    if verdict.categories not in (["newsletter"], ["automated"]) or not first_name(mail["sender_name"]):
        return verdict
    names = set(re.findall(r"\w{3,}", fold(mail["sender_name"])))
    last_lines = [line for line in fold(mail["text"]).splitlines() if line.strip()][-SIGNATURE_LINES:]
    signed = any(
        len(words := re.findall(r"\w+", line)) <= 4 and names.intersection(words) for line in last_lines
    )
    return unsure() if signed else verdict


def _asked_for(scores: Scores) -> str | None:
    about_goods = [s.text for s in scores.body if s.labels["product"] >= ABOUT_GOODS_FROM]
    found = mentions("\n".join(about_goods[:SENTENCES_LOOKED_UP])) if about_goods else []
    return next((m.phrase for m in found if m.products and m.fits and not m.incidental), None)
