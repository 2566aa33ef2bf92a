"""What a mail asks about a product beyond its price and stock, which only a person can answer."""

from django.utils.text import Truncator
from django.utils.translation import gettext_noop

from agents.classifier.vocabulary import is_question
from agents.notices import notice
from agents.state import InventoryFinding, Notice, OpenQuestion, Reading, listed_in

LIKELY, SURE = 0.5, 0.8
MOST = 5

UNANSWERED = gettext_noop("The catalogue doesn't answer “%(question)s”. Write that part yourself.")
MAYBE_UNANSWERED = gettext_noop("Check that the draft answers “%(question)s”.")


def asked_in(reading: Reading) -> list[OpenQuestion]:
    # Imported here: the worker that carries out approvals has no use for the encoder.
    from agents.classifier.details import chances_of

    # In a mail that asks for other things too, a question with no category may belong to those.
    ours = ("product", None) if reading["categories"] == ["product"] else ("product",)
    questions = [
        sentence["text"]
        for sentence in reading["sentences"]
        if is_question(sentence["text"])
        and sentence["category"] in ours
        and not any(sentence["text"] in searched for searched in reading["questions"])
    ]
    return [
        OpenQuestion(
            text=Truncator(question).chars(160),
            about_restock=chances["restock"] > chances["detail"],
            sure=1 - chances["quote"] >= SURE,
        )
        for question, chances in zip(questions, chances_of(questions), strict=True)
        if 1 - chances["quote"] >= LIKELY
    ][:MOST]


def left_by(finding: InventoryFinding) -> list[OpenQuestion]:
    """“If not, when will you have more?” needs no answer while there is enough."""
    listed = listed_in(finding)
    is_short = any((item["stock"] or 0) < (item["quantity"] or 1) for item in listed)
    return [one for one in finding.get("questions", []) if listed and (is_short or not one["about_restock"])]


def notices_of(questions: list[OpenQuestion]) -> list[Notice]:
    return [
        notice(
            UNANSWERED if one["sure"] else MAYBE_UNANSWERED, needs_person=one["sure"], question=one["text"]
        )
        for one in questions
    ]
