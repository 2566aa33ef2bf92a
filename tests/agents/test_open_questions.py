"""A question that a quote does not answer is never passed over in silence."""

import numpy as np
import pytest

from agents.classifier import details
from agents.gaps import gaps_in
from agents.notices import display
from benchmarks import fit_details
from knowledge.catalogue.importing import import_bytes
from tests.documents import indexed
from tests.flow import approval_of, arrive, revise

GIFTS = "# Gifts\n\n## Gift cards\n\nWe sell gift cards from £20. They are valid for 18 months.\n"


@pytest.fixture
def catalogue(transactional_db, shop):
    import_bytes(
        b"sku,name,price,stock\nSOF,Grey sofa,900.00,12\nMIR,Round mirror,80.00,0\n"
        b"K2,Kettle Brio K200,30.00,5\nK3,Kettle Brio K300,45.00,5\n"
    )


def draft_for(text):
    return approval_of(arrive(text)).current_draft()


def test_the_weights_are_those_of_the_questions():
    with np.load(details.WEIGHTS) as stored:
        assert stored["fingerprint"] == fit_details.fingerprint(), "Run `python -m benchmarks.fit_details`."


@pytest.mark.parametrize(
    ("request_", "question"),
    [
        ("How much is the grey sofa?", "Are the covers made of real linen?"),
        ("Quanto custa o sofá cinza?", "Ele aguenta o peso de três adultos?"),
        ("¿Cuánto cuesta el sofá gris?", "¿De qué material son las patas?"),
        ("How much is the grey sofa?", "I was also wondering if it goes through a narrow door."),
        ("Do you have the round mirror?", "If not, when will it be back in stock?"),
    ],
)
def test_a_question_beyond_price_and_stock_gets_a_gap_beside_the_quote(catalogue, request_, question):
    draft = draft_for(f"{request_} {question}")

    assert len(draft.findings["inventory"]["items"]) == 1
    assert len(gaps_in(draft.body)) == 1
    assert any(question in display(remark) and remark["needs_person"] for remark in draft.notices)
    assert draft.approval.needs_person


@pytest.mark.parametrize(
    "text",
    [
        "Hi, how are you? I need two grey sofas. What would they cost, and have you got them in?",
        "Queria dois sofás cinza. Quanto fica? Tem em estoque?",
        "Do you have the grey sofa? If not, when will it be back in stock?",
    ],
)
def test_what_the_quote_answers_gets_none(catalogue, text):
    draft = draft_for(text)

    assert draft.findings["inventory"]["items"]
    assert gaps_in(draft.body) == []


def test_a_question_about_more_stock_opens_when_a_correction_makes_it_short(catalogue):
    approval = approval_of(arrive("Do you have the grey sofa? If not, when will it be back in stock?"))

    assert gaps_in(revise(approval, line=0, quantity=20).current_draft().text)


@pytest.mark.parametrize(
    "text", ["Do you sell gift vouchers?", "Do you sell gift vouchers and how long are they valid?"]
)
def test_what_the_documents_offer_is_not_said_to_be_missing(catalogue, text):
    indexed(gifts=GIFTS)
    body = draft_for(text).body

    assert "We sell gift cards" in body
    assert "could not find" not in body


def test_a_missing_product_is_still_reported_beside_an_answer(catalogue):
    indexed(gifts=GIFTS)
    body = draft_for("Do you sell lawnmowers? And how long is a gift card valid?").body

    assert "18 months" in body
    assert "could not find “lawnmowers”" in body


def test_model_numbers_are_no_description(catalogue):
    body = draft_for("I'm torn between the K200 and the K300. What do they cost?").body

    assert "Kettle Brio K200" in body
    assert "Kettle Brio K300" in body
    assert "description" not in body
