import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.categories import action_for
from agents.notices import display
from knowledge.models import Product

OFFERED = ["2027-03-02T10:00:00-03:00", "2027-03-03T15:00:00-03:00"]


def turn(text, *, ours=False, answered=True, skus=(), offered=()):
    return {"ours": ours, "text": text, "date": "", "answered": answered, "skus": skus, "offered": offered}


@pytest.mark.parametrize(
    ("text", "category", "language"),
    [
        ("Bom dia, quanto custam 3 regadores de metal?", "product", "pt"),
        ("¿Cuántos días tengo para cambiar una prenda?", "policy", "es"),
        ("Could we have a call on Monday at 4pm?", "meeting", "en"),
        ("wher is my pakage, order 55102", "order", "en"),
        ("A jarra veio trincada e ninguém me responde. Que descaso.", "complaint", "pt"),
        ("Adjunto mi CV, me encantaría trabajar con ustedes.", "business", "es"),
        ("Thank you so much, it all worked out!", "thanks", "en"),
        ("You won $2,000,000! Send your bank details to our agent to claim the prize.", "spam", "en"),
    ],
)
def test_sorts_mail_by_its_wording(read, text, category, language):
    reading = read(text)
    assert (reading["categories"], reading["language"]) == ([category], language)
    assert reading["action"] == action_for([category])


def test_labels_each_request_of_a_mail(read):
    reading = read(
        "Hello,\n\nHow much are 4 garden benches and do you deliver to Porto?\n"
        "Can we meet on Friday at 10?\n\nBest regards,\nAna"
    )
    assert reading["categories"] == ["product", "policy", "meeting"]
    assert [s["category"] for s in reading["sentences"]] == [None, "product", "policy", "meeting", None, None]
    assert reading["questions"] == ["do you deliver to Porto?"]


def test_a_question_after_thanks_is_answered(read):
    assert read("Obrigada, chegou tudo! Só mais uma coisa: aceitam pix?")["action"] == "respond"


def test_a_request_in_the_subject_alone_is_read(read):
    assert read("", subject="Do you ship to Norway?")["questions"] == ["Do you ship to Norway?"]


def test_a_mail_without_words_goes_to_a_person(read):
    reading = read(" \n", attachments=["scan.pdf"])
    assert (reading["action"], reading["confident"], reading["language"]) == ("notify", False, "pt")


def test_a_question_at_the_end_of_a_huge_mail_is_found(read):
    reading = read("We have been redecorating the house. " * 20_000 + "What is your returns policy?")
    assert reading["questions"] == ["What is your returns policy?"]
    assert len(reading["sentences"]) <= 40


def test_danger_is_urgent_and_shouting_is_not(read):
    assert read("The lamp you sold me caught fire last night and burnt my son's hand!")["urgent"]
    assert not read("What time do you open on Saturday???", subject="URGENT!!!")["urgent"]


@pytest.mark.parametrize("machine", ["bounce", "auto_reply", "receipt"])
def test_an_echo_of_our_mail_is_filed_whatever_it_says(read, machine):
    assert read("How much is the oak table?", machine=machine)["categories"] == ["automated"]


def test_list_mail_is_filed_unless_it_reads_like_a_customers(read):
    assert read("Our spring sale starts today. Unsubscribe here.", machine="list")["action"] == "ignore"
    assert read("Where is my order 5512? It has not arrived.", machine="list")["action"] == "notify"


def test_a_calendar_request_is_a_meeting(read):
    assert read("", calendar="BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\n")["categories"] == ["meeting"]


def test_a_persons_category_is_followed(read):
    reading = read("The thing from the fair.", categories=["policy"], machine="auto_reply")
    assert (reading["categories"], reading["questions"]) == (["policy"], ["The thing from the fair."])


@pytest.mark.parametrize("text", ["the second one", "A segunda, obrigado!", "2", "Thursday works", "sim"])
def test_choosing_an_offered_time_is_a_meeting(read, text):
    history = [turn("Podemos conversar?"), turn("Temos estes horários:", ours=True, offered=OFFERED)]
    assert read(text, subject="Re: Conversa", history=history)["categories"] == ["meeting"]


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("and 5 of those?", "product"),
        ("Thanks! Make that 12.", "product"),
        ("Thanks a lot!\n\nAna\nFlat 12, Mill Road\n+44 20 7946 0000", "thanks"),
        ("Can I pay in 3 instalments?", "policy"),
    ],
)
def test_a_follow_up_to_a_quote_is_read_in_its_light(read, text, category):
    history = [turn("How much is the vase?"), turn("The vase is $20.", ours=True, skus=["VAS-1"])]
    reading = read(text, subject="Re: Vase", history=history)
    assert (reading["categories"], reading["language"]) == ([category], "en")


def test_the_reading_covers_unanswered_mail_first(read):
    history = [turn("Do you accept cheques?"), turn("What is the warranty on kettles?", answered=False)]
    reading = read("Also, how much is the steel kettle?", history=history)
    assert reading["categories"] == ["policy", "product"]
    assert reading["questions"] == ["What is the warranty on kettles?"]


def test_the_order_number_may_come_from_earlier_in_the_conversation(read):
    assert read("Any news on the delivery?", history=[turn("About order 7781.")])["order_number"] == "7781"


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(subject=st.text(max_size=30), text=st.text(max_size=200))
def test_any_text_gets_a_reading_that_can_be_stored_and_shown(read, subject, text):
    reading = read(text, subject=subject)
    assert json.loads(json.dumps(reading, allow_nan=False)) == reading
    assert reading["categories"]
    assert display(reading["reason"])


def test_a_mail_signed_by_its_sender_is_not_filed_as_a_machines_for_its_wording(read):
    text = "Your password was changed. This is an automatic message, please do not reply.\n\n"
    assert read(text + "Accounts Team", sender_name="Accounts Team")["action"] == "ignore"
    assert read(text + "R. Okafor", sender_name="Rita Okafor")["action"] == "notify"


def test_a_question_about_terms_is_not_lost_beside_one_about_a_price(read):
    reading = read(
        "Bom dia! Qual o preço de 3 webcams? E qual é a garantia dos monitores?", subject="Webcams"
    )
    assert reading["categories"] == ["product", "policy"]
    assert "garantia" in reading["questions"][0]


def test_a_code_in_a_mail_about_an_order_is_its_number_unless_it_is_a_products(read):
    Product.objects.create(sku="T-1", name="Toner TN2370", price=1)
    assert read("I paid last week for a TN2370. Has TY4466 been shipped yet?")["order_number"] == "TY4466"
    assert read("How much is the XL5000?")["order_number"] is None


@pytest.mark.parametrize(
    "text",
    [
        "How much are the garden benches? I also wanted to ask whether you deliver on Saturdays.",
        "Quanto custam os bancos de jardim? Gostava de saber se posso pagar em prestações.",
        "¿Cuánto valen los bancos de jardín? Quisiera saber si hacen envíos a Canarias.",
    ],
)
def test_a_question_about_terms_needs_no_question_mark(read, text):
    reading = read(text)

    assert reading["categories"] == ["product", "policy"]
    assert text.partition("? ")[2] in reading["questions"][0]
