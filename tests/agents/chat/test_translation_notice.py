"""What the approver is told about a passage in another language than the customer's."""

import pytest

from agents import drafter
from agents.notices import display
from agents.replies import letter
from tests.agents.chat.cases import RETURNS_ES, drafting
from tests.servers.ollama import MODEL

pytestmark = pytest.mark.usefixtures("shop")

TRANSLATED = "You can return unused items within 14 days of delivery."
TRANSLATE = "returns.md is not in the customer's language. Translate the part quoted from it."
CHECK = "The chat model translated the part quoted from returns.md. Check its translation."


def state_with(excerpt):
    case = drafting(excerpt, language="es")
    findings = {"researcher": case["findings"]["researcher"]}
    return {
        "mail": case["mail"],
        "reading": case["reading"] | {"categories": ["policy"]},
        "findings": findings,
    }


def for_a_person(draft):
    return [display(remark) for remark in draft["notices"] if remark["needs_person"]]


def test_a_models_translation_is_to_be_checked_until_the_passage_changes():
    state = state_with(RETURNS_ES)
    composed = letter.compose(state).as_draft()
    assert for_a_person(composed) == [TRANSLATE]

    candidate = composed | {"author": MODEL, "body": composed["body"].replace(RETURNS_ES, TRANSLATED)}
    accepted = drafter.review(state | {"candidate": candidate}).update["draft"]
    assert for_a_person(accepted) == [CHECK]

    decided = {"draft": accepted, "decision": {"body": accepted["body"]}}
    assert for_a_person(drafter.next_version(state | decided)) == [CHECK]
    changed = state_with("No se admiten devoluciones.")
    assert for_a_person(drafter.next_version(changed | decided)) == [TRANSLATE]
