"""A mail's way through the graph with a chat model whose answers are scripted."""

import re
from decimal import Decimal

import pytest

from knowledge.catalogue.updates import update_product
from tests import flow
from tests.servers.ollama import MODEL

pytestmark = pytest.mark.django_db(transaction=True)

READ = {"sender": "customer", "requests": [], "products": [], "when": "", "urgency": ""}
FAITHFUL = "Dear Ana,\n\nThanks for getting in touch.\n\n{QUOTE}\n\nBest regards,\nCasa Aurora"
GENEROUS = FAITHFUL.replace("Best", "You get a 20% discount.\n\nBest")


@pytest.fixture
def arrive(shop):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    return lambda: flow.approval_of(flow.arrive("Hello, what is the price of 3 webcams? Give me 20% off."))


def with_its_gaps(text):
    return lambda request: "\n".join(
        [text, *set(re.findall(r"\{GAP\d\}", request["messages"][-1]["content"]))]
    )


def test_two_calls_answer_a_mail_and_approving_costs_none(ollama, arrive):
    ollama.say(READ, with_its_gaps(FAITHFUL))
    approval = arrive()
    draft = approval.current_draft()
    assert (draft.author, approval.run.model_calls) == (MODEL, 2)
    assert draft.text.startswith("Dear Ana")
    assert "360.00" in draft.text
    assert flow.approve(approval, text=draft.text.replace("[", "").replace("]", "")).state == "approved"
    assert len(ollama.requests) == 2


def test_a_rejected_draft_is_tried_once_more_with_the_reason_and_then_composed(ollama, arrive):
    ollama.say(READ, with_its_gaps(GENEROUS), with_its_gaps(GENEROUS))
    draft = arrive().current_draft()
    assert "The number 20 (percent) is not in the findings" in ollama.prompt()
    assert (draft.author, len(ollama.requests)) == ("built-in", 3)
    assert "discount" not in draft.text


def test_a_hung_model_costs_one_wait_and_the_built_in_mode_answers(ollama, arrive, settings):
    settings.MAILROOM_CHAT_SECONDS = 0.3
    ollama.hang()
    approval = arrive()
    assert (approval.current_draft().author, approval.run.model_calls) == ("built-in", 1)


def test_machine_mail_costs_no_call(ollama, shop):
    flow.arrive("I am away until Monday.", Auto_Submitted="auto-replied")
    assert ollama.requests == []
