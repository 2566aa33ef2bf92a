from pathlib import Path

import pytest

from config.errors import MailroomError
from knowledge import languages
from knowledge.documents.search import read_document, search
from knowledge.documents.terms import terms_in
from knowledge.models import Document
from tests.documents import DELIVERY, RETURNS, indexed

pytestmark = pytest.mark.django_db


def test_a_question_in_any_language_gets_the_part_that_answers():
    indexed(delivery=DELIVERY, returns=RETURNS)
    refund = "Refunds reach your card within 14 days. After that, write to us."
    cornwall = "Cornwall – time: 2 days; charge: £5."
    expected = {
        "How much is delivery to Cornwall?": cornwall,
        "How much is delivery?": f"Charges:\n- Scotland – time: 4 days; charge: £9.\n- {cornwall}",
        "Em quanto tempo recebo o estorno?": refund,
        "¿Cuándo me llega el reembolso?": refund,
    }
    best = {question: search(question)[0] for question in expected}
    assert {question: hit.excerpt for question, hit in best.items()} == expected
    assert all(hit.answers and hit.text in DELIVERY + RETURNS for hit in best.values())


def test_do_you_accept_is_about_the_thing_that_is_named(settings):
    policies = Path(settings.BASE_DIR, "triage", "sample", "shop", "policies")
    indexed(**{path.stem: path.read_text(encoding="utf-8") for path in policies.glob("*.md")})
    expected = {
        "Gostaria de saber se vocês aceitam pix": "Pix",
        "Do you accept Pix?": "Pix",
        "Aceitam boleto?": "Boleto bancário",
        "Aceitam Visa?": "Cartão de crédito",
    }
    assert {question: search(question)[0].heading for question in expected} == expected


def test_a_way_to_pay_is_answered_only_by_a_sentence_that_names_it():
    indexed(
        pay="# Paying\n\n## Cards\n\nWe accept Visa and Mastercard. Orders over €150 can be paid in "
        "three parts. Sorry, no American Express.\n\n## From abroad\n\nForeign customers may use PayPal."
    )
    assert search("¿Aceptan PayPal?")[0].excerpt == "Foreign customers may use PayPal."
    assert "no American Express" in search("Do you accept Amex?")[0].excerpt
    for question in ["Vocês aceitam pix?", "¿Se puede pagar con Bizum?", "Do you take MB Way?"]:
        assert not search(question)[0].answers, question


def test_of_a_rule_in_two_languages_each_customer_gets_their_own():
    indexed(
        faq="# FAQ\n\n## When are you open?\n\nTuesday to Friday 10:00-19:00, Saturday 10:00-13:00.\n\n"
        "## Warranty\n\nEverything has a 3-year warranty against manufacturing faults.",
        loja="# A loja\n\n## Horário e morada\n\nEstamos na Avenida do Mar. Abrimos de terça a sexta das 10h "
        "às 19h, e ao sábado das 10h às 13h.",
    )
    expected = {
        "Vocês estão abertos sábado à tarde?": "loja.md",
        "Are you open on Saturday afternoon?": "faq.md",
        "Qual é a garantia dos produtos?": "faq.md",
    }
    assert {question: search(question)[0].file for question in expected} == expected


def test_an_exception_comes_with_its_rule_unless_it_names_the_customers_place():
    indexed(
        terms="# Terms\n\n## Returns\n\nYou have 30 days from delivery to return unused items. Your first "
        "size exchange is free. Wetsuits that have been in the water can't be returned.\n\n## Delivery\n\n"
        "Delivery costs £5. It takes two days. We do not deliver to Ireland."
    )
    told = search("If I order a wetsuit, can I send it back?")[0].excerpt
    assert told.startswith("You have 30 days")
    assert told.endswith("can't be returned.")
    assert search("Do you deliver to Ireland?")[0].excerpt == "We do not deliver to Ireland."


def test_it_does_not_answer_what_the_documents_never_mention():
    indexed(delivery=DELIVERY, returns=RETURNS)
    for question in [
        "Can I pay for my order in bitcoin?",
        "Vocês embrulham para presente?",
        "Who founded it?",
        "",
        "\0'%",
    ]:
        assert not any(hit.answers for hit in search(question)), question


def test_a_country_finds_the_rule_for_its_region():
    indexed(envios="# Envíos\n\n- A Europa, 20 €.\n- A Sudamérica, 45 €.\n- Recogida en tienda, gratis.")
    assert search("How much is shipping to Chile?")[0].excerpt == "Envíos: A Sudamérica, 45 €."


def test_a_row_is_not_quoted_for_a_name_that_is_only_alike():
    indexed(frete="# Frete\n\n| Destino | Prazo |\n| --- | --- |\n| Nordeste | 8 dias |\n| Norte | 12 dias |")
    assert search("Qual é o prazo de entrega para o Nordeste?")[0].excerpt == "Nordeste – prazo: 8 dias."


def test_the_answer_about_a_country_says_that_we_go_there():
    indexed(
        abroad="# Shipping abroad\n\nWe ship to Chile, Canada and Japan.\n\n"
        "- South America: delivery in 9 days.\n- North America: delivery in 15 days.\n\nDuty is yours to pay."
    )
    excerpt = search("Do you ship to Canada, and how long does it take?")[0].excerpt
    assert excerpt == "We ship to Chile, Canada and Japan. North America: delivery in 15 days."


def test_a_town_finds_the_row_for_its_region():
    rows = "| Península | 5 € |\n| Baleares | 12 € |\n| Canarias | 20 € |"
    indexed(envios=f"# Envíos\n\n| Zona | Precio |\n| --- | --- |\n{rows}")
    assert search("How much is shipping to Mallorca?")[0].excerpt == "Baleares – precio: 12 €."


def test_a_question_finds_an_answer_with_which_it_shares_only_its_matter():
    indexed(
        terms="# Terms\n\n## One\n\nThe van comes back next day, then leaves a card.\n\n"
        "## Two\n\nThe workshop mends all makes.\n\n## Three\n\nFirms settle once a month, at 45 days."
    )
    assert search("I'm at work all day, what if I miss you?")[0].heading == "One"
    assert search("Podemos levar agora e acertar depois, como empresa?")[0].heading == "Three"


def test_a_list_is_quoted_with_the_heading_that_gives_it_its_sense():
    indexed(warranty="# Warranty\n\n## 2. Not covered\n\n- Frost damage.\n- Worn blades.")
    assert search("Does the warranty cover frost damage?")[0].excerpt == "Not covered: Frost damage."


def test_the_date_of_a_document_is_never_the_answer():
    indexed(trocas="# Devoluções\n\nAtualizado em maio de 2027.\n\n## Desistência\n\nDevolva em até 7 dias.")
    assert [hit.excerpt for hit in search("Qual é o prazo para devolução?")] == ["Devolva em até 7 dias."]


def test_words_that_only_look_alike_across_languages_do_not_meet():
    assert terms_in("parcelar", "pt").isdisjoint(terms_in("parcel", "en"))
    assert terms_in("devolucoes", "pt") == terms_in("devolução", "pt")


def test_every_language_has_the_same_glossary_keys():
    keys = [
        {(name, key) for name, section in languages.words("policies", code).items() for key in section}
        for code in languages.CODES
    ]
    assert all(entry == keys[0] for entry in keys)


def test_only_the_shops_own_documents_can_be_read(tmp_path):
    Document.objects.create(name="loja/trocas-e-devolucoes.md", text="Sete dias.")
    assert read_document("Trocas e devoluções") == "Sete dias."
    (outside := tmp_path / "notes.md").write_text("Private.")
    with pytest.raises(MailroomError, match="No document"):
        read_document(str(outside))


def test_searching_does_not_fill_chromas_log(settings):
    indexed(delivery=DELIVERY)
    log = Path(settings.MAILROOM_HOME, "logs", "chroma.log")
    before = log.stat().st_size
    assert not search("How much is delivery?")[0].by_terms_alone
    assert log.stat().st_size == before
