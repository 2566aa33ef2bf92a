import io
import json

import pytest
from django.core.management import CommandError, call_command

from agents.ask.supervisor import answer
from knowledge.catalogue.updates import update_product


def said(question):
    return answer(question)["answer"].replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "Quantos mouses gamers estão no inventário?",
            "Mouse Gamer RGB (MOU-1): 80 em estoque\nFonte: catálogo",
        ),
        ("How many webcams do we have in stock?", "Webcam Full HD (WEB-1): 12 in stock\nSource: catalogue"),
        (
            "¿Cuánto cuestan tres webcams?",
            "Webcam Full HD (WEB-1): 3 × R$120,00 = R$360,00\nFuente: catálogo",
        ),
    ],
)
def test_stock_and_price_are_answered_in_the_language_asked(products, question, expected):
    assert said(question) == expected


def test_each_product_that_fits_is_listed_with_its_figure(products):
    text = said("Quantos mouses temos em estoque?")
    assert "(MOU-1): 80" in text
    assert "(MOU-2): 140" in text


def test_unknown_stock_is_not_zero(products):
    assert "not recorded" in said("How many monitors are in stock?")


def test_several_products_get_a_total(products):
    assert "Total: R$ 459,50" in said("Quanto custam 3 webcams e 1 mouse gamer?")


def test_a_discount_and_the_value_of_the_stock_are_worked_out(products):
    assert "With 5% off: R$945.25" in said("How much do 10 mouse gamer cost with a 5% discount?")
    assert "80 × R$ 99,50 = R$ 7.960,00" in said("Qual o valor total do estoque de mouses gamers?")


def test_a_name_alone_gets_stock_and_price(products):
    assert all(figure in said("Tem webcam?") for figure in ("12 em estoque", "120,00"))


def test_products_that_are_out_of_stock_are_listed(products):
    update_product("WEB-1", stock=0)
    assert said("Quais produtos estão sem estoque?").splitlines()[1:-1] == ["- Webcam Full HD (WEB-1)"]


def test_a_later_part_refers_to_the_product_of_the_one_before(products):
    text = said("How many webcams are left, and what do they cost?")
    assert "12 in stock" in text
    assert "120.00" in text
    assert "120,00" not in said("Quantas webcams temos? E quanto é 2 + 2?")


def test_a_question_about_terms_goes_to_the_documents_though_it_names_a_product(products, documents):
    reply = answer("Quantos meses de garantia têm os monitores?")
    assert "12 meses" in reply["answer"]
    assert "Fonte: garantia.md › Prazos" in reply["answer"]
    assert reply["passages"][0]["file"] == "garantia.md"


def test_every_part_of_a_compound_question_is_answered(products, documents):
    steps = []
    reply = answer("Quanto é 1234 * 5678? Depois resuma o documento garantia.md", steps.append)
    assert all(part in reply["answer"] for part in ("7006652", "12 meses", "nota fiscal"))
    assert [step["tool"] for step in steps] == ["route", "calculator", "read document"]
    assert steps == reply["steps"]
    assert "7 dias" in said("Faça um resumo da política de trocas e devoluções")
    assert "seção por seção" in said("Qual a política de devolução?")


def test_only_indexed_documents_can_be_read(documents, tmp_path):
    (tmp_path / "private.txt").write_text("the safe's code")
    assert said(f"Read {tmp_path}/private.txt") == f"No indexed document is called “{tmp_path}/private.txt”."


def test_with_no_evidence_it_says_so(products, documents):
    reply = answer("What is the capital of Peru?")
    assert "I found nothing" in reply["answer"]
    assert reply["passages"] == reply["sources"] == []
    assert "No product in the catalogue fits “canoes”" in said("How many canoes are in stock?")


def test_a_calculation_without_a_result_does_not_stop_the_rest(products):
    text = said("What is 9 ^ 999999? And how many webcams are in stock?")
    assert "digits" in text
    assert "12 in stock" in text


@pytest.mark.django_db(transaction=True)
def test_the_calendar_is_read_through_mcp(shop):
    text = said("Which times are free next Tuesday afternoon?")
    assert "Tuesday" in text
    assert "15:00" in text
    assert "09:00" not in text
    assert "Não há reuniões marcadas" in said("Quais reuniões temos amanhã?")


def test_the_web_is_searched_only_for_what_the_shop_cannot_answer(products, searxng):
    said("How many webcams are in stock?")
    reply = answer("What is the capital of Peru?")
    assert searxng.queries == ["What is the capital of Peru?"]
    assert "Lima" in reply["answer"]
    assert [source["url"] for source in reply["sources"]] == ["https://atlas.example.org/peru"]


@pytest.mark.parametrize(
    "question",
    [
        "Search the web for the warranty of monitors",
        "Pesquise na internet a garantia dos monitores",
        "Busca en internet la garantía de los monitores",
    ],
)
def test_a_request_for_the_web_says_first_that_it_is_not_set_up(documents, question):
    assert "MAILROOM_SEARXNG_URL" in said(question).splitlines()[0]


def test_a_searxng_that_refuses_json_is_explained(shop, searxng):
    searxng.status = 403
    assert "search.formats" in said("Search the web for the capital of Peru")


def test_the_command_prints_one_json_object(products):
    out = io.StringIO()
    call_command("ask", "Quanto é 1234 * 5678?", "--json", stdout=out)
    assert {"answer", "passages", "steps"} <= json.loads(out.getvalue()).keys()
    assert "7006652" in out.getvalue()


@pytest.mark.parametrize(("question", "cause"), [(" ", "empty"), ("why " * 1000, "2000 characters")])
def test_an_unusable_question_is_refused(question, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("ask", question)
