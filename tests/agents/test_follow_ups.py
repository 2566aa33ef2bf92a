"""A customer's answer to our quote, from the mail's arrival to its draft."""

from random import Random

import pytest

from agents import follow_ups
from agents.gaps import gaps_in
from knowledge.catalogue.amendments import Quote
from knowledge.catalogue.importing import import_bytes
from knowledge.catalogue.matching import mentions
from knowledge.models import Product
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
        (ORDER, "We can sew the aprons ourselves, so please drop them.", {"MUG-B": 3, "MUG-Y": 3}),
        ("I need 6 mugs.", "Some blue and some yellow.", {"MUG-B": None, "MUG-Y": None}),
        (ORDER, "Make it 4 aprons without fuss.", AS_ORDERED | {"APR": 4}),
        ("Quisiera 6 tazas.", "Las amarillas.\n\nUn saludo,\nAna", {"MUG-Y": 6}),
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


def test_jumbled_answers_never_crash_or_count_nothing():
    chance, products = Random(1), list(Product.objects.order_by("sku"))
    words = "the second big one drop them without add and only total cheaper blue white mugs bag 0 2 1.5 , ?"
    for _ in range(150):
        some = chance.sample(products, 4)
        counts = {product: chance.choice([None, 3]) for product in some[: chance.randrange(3)]}
        quote = Quote(counts, some[2 : chance.randrange(2 + (not counts), 5)], chance.choice([None, 6]))
        text = " ".join(chance.choices(words.split(), k=chance.randrange(10)))
        found = follow_ups.updated(
            quote, mentions(text, earlier=some), text, "en", accepts=chance.random() < 0.3
        )
        assert all(mention.quantity is None or mention.quantity > 0 for mention in found), text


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


def test_a_mail_after_a_booking_is_not_filed_unless_it_is_brief_thanks():
    answer = "Obrigado, já resolvi o assunto de outra maneira. Desculpe o incómodo."
    assert conversation("Podemos reunir na próxima terça às 15h?", answer).status != "filed"


def test_whoever_answers_a_quote_is_not_asked_for_an_order_number():
    reading = conversation(ORDER, "I found them elsewhere, so I won't be ordering.").runs.get().reading
    assert "order" not in reading["categories"]


def test_a_question_about_terms_is_no_pick():
    assert "policy" in conversation(OPTIONS, "Can I return the first one?").runs.get().reading["categories"]


def test_a_number_sign_with_a_full_stop_stays_in_the_name():
    draft = draft_of(flow.arrive("Queria 2 aventais, 6 pincéis redondos n.º 8 e 4 borrachas."))
    assert lines(draft) == {"APR": 2, "BRU-8": 6, "ERA": 4}
    assert not any(" n," in str(remark["values"]) for remark in draft.notices)


def test_an_order_number_by_itself_is_not_asked_for_again():
    answer = conversation("A minha encomenda ainda não chegou. Podem ver onde está?", "É a 20417.")
    assert "20417" in draft_of(answer).text
