"""A customer's answer to our quote, from the mail's arrival to its draft."""

import pytest

from agents.gaps import gaps_in
from knowledge.catalogue.importing import import_bytes
from tests import flow
from triage.models import Outgoing

CATALOGUE = """sku,name,price,stock
BAG-S,Travel bag 40 L,119,9
BAG-L,Travel bag 90 L,139,9
BAG-M,Travel bag 60 L,99,9
MUG-B,Mug blue,8,50
MUG-Y,Mug yellow,8,50
APR,Apron,14,20
ERA,Eraser,1,90
BRU-4,Pincel redondo n.º 4,3,50
BRU-8,Pincel redondo n.º 8,4,50
"""
OPTIONS = "How much are 4 travel bags?"
ORDER = "Please quote 3 blue mugs, 3 yellow mugs and 2 aprons."
AS_ORDERED = {"MUG-B": 3, "MUG-Y": 3, "APR": 2}


@pytest.fixture(autouse=True)
def catalogue(transactional_db, shop, settings, tmp_path):
    settings.MAILROOM_HOME = tmp_path
    import_bytes(CATALOGUE.encode())


def conversation(first, *answers):
    message = flow.arrive(first)
    for answer in answers:
        flow.approve(flow.approval_of(message), text="Our reply")
        ours = Outgoing.objects.latest("pk").message_id
        message = flow.arrive(answer, subject="Re: Hello", In_Reply_To=ours)
    return message


def draft_of(message):
    return flow.approval_of(message).current_draft()


def lines(draft):
    return {item["sku"]: item["quantity"] for item in draft.findings["inventory"]["items"]}


@pytest.mark.parametrize(
    ("first", "answer", "expected"),
    [
        (OPTIONS, "The second one, please.", {"BAG-S": 4}),
        (OPTIONS, "The big one please. I need 2 of them.", {"BAG-L": 2}),
        ("I need 2 aprons and 6 mugs.", "Yellow.", {"APR": 2, "MUG-Y": 6}),
        (ORDER, "Make it 5 of the blue, keep the yellow as is.", AS_ORDERED | {"MUG-B": 5}),
        (ORDER, "Thanks. Please drop the aprons. The rest is fine.", {"MUG-B": 3, "MUG-Y": 3}),
        (ORDER, "Could you add 4 erasers?", AS_ORDERED | {"ERA": 4}),
        (ORDER, "Só os aventais, sem as canecas.", {"APR": 2}),
        ("¿Cuánto cuestan 2 tazas azules?", "Mejor en amarillo, y que sean 3.", {"MUG-Y": 3}),
        ("¿Cuánto cuestan 2 tazas azules?", "¿Y si fueran 10?", {"MUG-B": 10}),
    ],
)
def test_an_answer_changes_the_quote_and_keeps_the_rest(first, answer, expected):
    draft = draft_of(conversation(first, answer))

    assert lines(draft) == expected
    assert list(draft.findings) == ["inventory"]
    assert any("builds on our last quote" in remark["text"] for remark in draft.notices)


def test_a_question_about_another_product_does_not_repeat_the_quote():
    draft = draft_of(conversation(ORDER, "How much is an eraser?"))
    assert (list(lines(draft)), draft.notices) == (["ERA"], [])


def test_asked_for_something_cheaper_it_lists_the_cheaper_ones():
    draft = draft_of(conversation("How much is the travel bag 90 L?", "Do you have anything cheaper?"))
    [choice] = draft.findings["inventory"]["choices"]
    assert [option["sku"] for option in choice["options"]] == ["BAG-M", "BAG-S"]


@pytest.mark.parametrize(
    "answer", ["Thanks, all good. We'll take the lot.", "Está ótimo, podem avançar. Obrigado!"]
)
def test_an_accepted_quote_waits_for_a_person_to_place_the_order(answer):
    message = conversation(ORDER, answer)

    assert (message.status, lines(draft_of(message))) == ("needs_person", AS_ORDERED)
    assert len(gaps_in(draft_of(message).text)) == 1


@pytest.mark.parametrize(
    "answers",
    [["We will not go ahead this time."], ["Please go ahead.", "Still waiting. Please send them today."]],
)
def test_a_refusal_is_no_acceptance_and_a_quote_is_accepted_once(answers):
    assert "accepts" not in conversation(ORDER, *answers).runs.get().reading


def test_only_brief_thanks_for_a_quote_are_filed():
    assert conversation(ORDER, "Thank you very much!").status == "filed"
    said_more = conversation(f"{ORDER} ", "Thanks a lot, that is lovely and just what we were hoping for.")
    assert said_more.status == "needs_person"


def test_a_question_about_terms_is_no_pick():
    assert "policy" in conversation(OPTIONS, "Can I return the first one?").runs.get().reading["categories"]


def test_a_number_sign_with_a_full_stop_stays_in_the_name():
    draft = draft_of(flow.arrive("Queria 2 aventais, 6 pincéis redondos n.º 8 e 4 borrachas."))
    assert lines(draft) == {"APR": 2, "BRU-8": 6, "ERA": 4}
    assert not any(" n," in str(remark["values"]) for remark in draft.notices)


def test_an_order_number_by_itself_is_not_asked_for_again():
    answer = conversation("A minha encomenda ainda não chegou. Podem ver onde está?", "É a 20417.")
    assert "20417" in draft_of(answer).text
