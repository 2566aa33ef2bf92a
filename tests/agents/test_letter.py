"""What a composed reply says around its sections."""

import re

import pytest

from agents.replies import letter
from knowledge.wording import shipped

pytestmark = pytest.mark.usefixtures("shop")

NO_PRODUCT = {"items": [], "choices": [], "not_carried": [], "notices": []}


def paragraphs(*categories, findings=None, **reading):
    mail = {
        "id": 1,
        "sender_name": "Fonda Meche",
        "text": "Hi.\n\nMercedes",
        "history": [],
        "attachments": [],
    }
    usual = {"language": "en", "sentences": [], "confident": True, "urgent": False, "order_number": None}
    state = {
        "mail": mail,
        "reading": usual | reading | {"categories": categories},
        "findings": findings or {},
    }
    return letter.compose(state).body.split("\n\n")


def test_a_complaint_is_acknowledged_before_anything_is_asked_for():
    greeting, opening, request, _goodbye = paragraphs("complaint")

    assert greeting == "Hello Mercedes,"
    assert "sorry" in opening
    assert "order number" not in opening
    assert "order number" in request


def test_a_number_that_was_given_is_not_asked_for():
    _greeting, opening, _goodbye = paragraphs("complaint", "order", order_number="A-2291")

    assert "order A-2291" in opening


@pytest.mark.parametrize("category", ["order", "complaint"])
@pytest.mark.parametrize("urgent", [True, False])
def test_only_urgent_mail_is_told_that_it_is_treated_so(category, urgent):
    assert ("urgent" in paragraphs(category, urgent=urgent)[1]) == urgent


def test_a_reply_that_asks_a_question_does_not_go_on_to_offer_more_help():
    assert paragraphs("product", findings={"inventory": NO_PRODUCT})[-2].endswith("?")


@pytest.mark.parametrize(
    ("language", "regional"),
    [
        ("pt", r"você|contato|contacto|equip[ea]|retorno|estoque|é só|consigo"),
        ("es", r"vosotros|hueco|encaja|viene (bien|mejor)|atenderle|platicar"),
    ],
)
def test_the_wording_serves_both_sides_of_the_atlantic(language, regional):
    texts = [text for key, text in shipped(language).items() if key.startswith(("letter.", "meeting."))]

    assert [text for text in texts if re.search(regional, text, re.IGNORECASE)] == []
