import unicodedata

import pytest

from agents.classifier.orders import order_number
from agents.classifier.questions import questions_in
from agents.classifier.sentences import split
from knowledge.languages.detection import detect


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Dr. Lima paid 1.200,50. Is it in?Thanks", ["Dr. Lima paid 1.200,50.", "Is it in?", "Thanks"]),
        ("Please quote:\r\n1. two mugs\r\n2. a tray\r\n--", ["Please quote:", "1. two mugs", "2. a tray"]),
        ("Quanto custa a rede e qual é o prazo?", ["Quanto custa a rede", "qual é o prazo?"]),
        ("O valor da rede é quanto mesmo?", ["O valor da rede é quanto mesmo?"]),
        ("I need two pots and three pans", ["I need two pots and three pans"]),
        (unicodedata.normalize("NFD", "pre\u200bço\u00a0bom"), ["preço bom"]),
    ],
)
def test_splits_text_into_requests(text, pieces):
    assert split(text) == pieces


def test_joins_lines_that_a_mail_program_wrapped():
    first, second = "I would like to know whether you could deliver the wardrobe to", "Lisbon before Easter."
    assert split(f"Hello,\n{first}\n{second}\nAna") == ["Hello,", f"{first} {second}", "Ana"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Meu pedido nº 48.213 não chegou", "48.213"),
        ("Encomenda n.º 5567, obrigado", "5567"),
        ("El número de pedido es AB-2291.", "AB-2291"),
        ("Invoice 900 belongs to order #112-4455-77", "112-4455-77"),
        ("about #10442", "10442"),
        ("order 10442 is late", "10442"),
        ("I'd like to order 500 envelopes", None),
        ("I want to order 125 chairs", None),
        ("compra 12/03/2027", None),
        ("O NIF para a fatura é 201334556.", None),
        ("O NIF está errado na fatura 4471.", "4471"),
        ("pedido de 300 unidades", None),
        ("My order is 149.90, call 5550123", None),
        ("Any news of my order, 20766, please?", "20766"),
        ("About my order, 500 envelopes in all", None),
    ],
)
def test_picks_out_the_order_number(text, number):
    assert order_number(text) == number


def test_a_question_is_joined_to_what_it_leans_on():
    sentences = [
        {"text": "I am buying a coat for my father.", "category": None},
        {"text": "Can he exchange it?", "category": "policy"},
        {"text": "Are you open on Sundays?", "category": "policy"},
    ]
    assert questions_in(sentences, "Coat", "en") == [
        "I am buying a coat for my father. Can he exchange it?",
        "Are you open on Sundays?",
    ]
    assert questions_in([{"text": "How long?", "category": "policy"}], "Warranty", "en") == [
        "Warranty: How long?"
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("vcs tem isso ai", "pt"),
        ("cuanto sale el envio", "es"),
        ("Do you have the Cadeira de Escritório Ergonômica in stock?", "en"),
        ("Quero o Wireless Gaming Headset Pro", "pt"),
    ],
)
@pytest.mark.parametrize("default", ["en", "es", "pt"])
def test_detects_the_language_whatever_the_default(text, language, default):
    assert detect(text, default) == language


@pytest.mark.parametrize("text", ["", "48213", "https://example.com/the/best/of/them 👍"])
def test_text_without_a_language_gets_the_default(text):
    assert detect(text, "es") == "es"
