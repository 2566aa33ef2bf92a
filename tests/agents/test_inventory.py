import re
from datetime import timedelta

import pytest
from django.utils import timezone

from agents import inventory
from agents.notices import display
from agents.replies import quote
from agents.trace import Trace
from config.errors import MailroomError
from knowledge.catalogue.importing import import_bytes
from knowledge.catalogue.updates import update_product
from knowledge.models import Product, Wording
from knowledge.wording import Phrases


@pytest.fixture(autouse=True)
def catalogue(shop):
    import_bytes(
        "sku;nome;preço;estoque\nSOF;Sofá Cinza;1.299,90;12\nCAD;Cadeira de Madeira;100,00;2\n"
        "ESP;Espelho;80,00;0\nTAP-A;Tapete Azul;50,00;\nTAP-V;Tapete Verde;55,00;9\n".encode()
    )


def investigate(text, language="en", history=(), **reading):
    mail = {"text": text, "subject": "", "history": list(history)}
    usual = {"language": language, "categories": ["product"], "sentences": [], "questions": []}
    return inventory.investigate(mail, usual | reading, Trace("inventory"))


def reply(finding, language="en"):
    return quote.compose(finding, Phrases(language))["text"].replace("\xa0", " ")


def lines(finding):
    return [(item["sku"], item["quantity"]) for item in finding["items"]]


def test_a_quote_has_line_totals_and_says_what_is_short_or_out():
    assert reply(investigate("I need 2 sofas, 3 chairs and 4 mirrors.")) == (
        "Here is your quote:\n\n"
        "- 2 × Sofá Cinza, at R$1,299.90 each: R$2,599.80\n"
        "- 3 × Cadeira de Madeira, at R$100.00 each: R$300.00 (we have only 2 in stock at the moment)\n"
        "- 4 × Espelho, at R$80.00 (out of stock at the moment)\n\n"
        "Total, without what is out of stock: R$2,899.80"
    )


def test_a_total_says_that_it_leaves_out_what_is_still_to_be_chosen():
    assert "Total: R$1,499.90" in reply(investigate("I need 1 sofa and 2 chairs."))
    undecided = reply(investigate("I need 1 sofa, 2 chairs and 3 rugs."))
    assert "Total so far, without what is still to be chosen: R$1,499.90" in undecided


def test_the_reader_gets_their_number_format_and_the_owners_footer():
    Wording.objects.create(language="pt", key="quote.footer", text="Válido por 7 dias.")
    finding = investigate("Quanto custa o sofá?", "pt")
    assert (
        reply(finding, "pt")
        == "O produto Sofá Cinza custa R$ 1.299,90 e está disponível.\n\nVálido por 7 dias."
    )
    assert finding["confident"]


def test_options_are_listed_and_an_unknown_stock_is_not_sold_out():
    finding = investigate("Do you have rugs? And do you sell lamps?")
    text = reply(finding)
    assert "- Tapete Azul: R$50.00 (stock to be confirmed)\n- Tapete Verde: R$55.00\n" in text
    assert "we could not find “lamps”" in text
    assert not finding["confident"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("How much are your rugs? The kind that is soft underfoot, for the hall.", "Tapete Verde"),
        ("Do you sell two-stroke oil?", "could not find “two-stroke oil”"),
    ],
)
def test_a_reply_repeats_the_customers_words_only_as_they_were_written(text, said):
    answer = reply(investigate(text))
    assert said in answer
    assert all(words in text for words in re.findall("“(.*?)”", answer))


def test_pieces_of_a_description_are_not_repeated_to_the_customer():
    finding = investigate("Do you have rugs?")
    finding |= {"not_carried": ["lamps", "wooden, sit"], "described": ["rugs", "wooden, sit"]}
    answer = reply(finding)
    assert re.findall("“(.*?)”", answer) == ["lamps"]
    assert answer.startswith("From your description, this is the closest we carry:")
    assert "could not tell which product you are describing" in answer


def test_old_figures_get_a_notice():
    Product.objects.update(confirmed_at=timezone.now() - timedelta(days=45))
    [remark] = investigate("Price of the sofa?")["notices"]
    assert "45 days old" in display(remark)


def test_an_unanswered_mail_is_quoted_with_its_correction():
    earlier = {"ours": False, "answered": False, "skus": [], "text": "Please quote 2 chairs and 3 sofas."}
    assert lines(investigate("Sorry, make it 8.", history=[earlier])) == [("CAD", 2), ("SOF", 8)]


def test_a_pick_among_the_options_keeps_the_quantity_asked_for():
    offered = {
        "ours": True,
        "answered": True,
        "skus": ["TAP-A", "TAP-V"],
        "quantities": {"TAP-A": 4, "TAP-V": 4},
    }
    assert lines(investigate("The green one, please.", history=[offered])) == [("TAP-V", 4)]
    assert lines(investigate("Two green ones, please.", history=[offered])) == [("TAP-V", 2)]


def test_pieces_are_quoted_as_packs_and_the_draft_says_so():
    update_product("CAB", name="Cabide de Madeira Kit 10", price="30.00", stock=20)
    finding = investigate("I need 45 hangers.")
    assert lines(finding) == [("CAB", 5)]
    assert "the packs that cover the 45 you asked for" in reply(finding)


def test_a_mail_that_the_documents_answer_is_not_asked_for_a_product():
    finding = investigate("How much is delivery?")
    assert "which product" in reply(finding)
    assert not quote.compose(finding, Phrases("en"), answered=True)["text"]


def test_a_chat_models_hint_counts_only_in_the_customers_words():
    assert lines(investigate("Hello there", wanted=[{"phrase": "sofa", "quantity": 3}])) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"stock": 5}, []),
        ({"stock": 3}, ["Sofá Cinza: stock was 12, now 3."]),
        ({"price": "1399.00"}, ["Sofá Cinza: the price was R$\xa01.299,90, now R$\xa01.399,00."]),
        ({"active": False}, ["Sofá Cinza is no longer on sale."]),
    ],
)
def test_a_recheck_reports_only_what_makes_the_text_untrue(change, expected):
    finding = investigate("5 sofas, please")
    update_product("SOF", **change)
    fresh, changes = inventory.refresh(finding, Trace("inventory"))
    assert [display(remark) for remark in changes] == expected
    assert (reply(fresh) == reply(finding)) == (not expected)


def test_an_approver_settles_a_choice_and_changes_lines():
    finding, trace = investigate("I need 4 rugs and a sofa"), Trace("inventory")
    finding = inventory.revise(finding, {"choice": 0, "sku": "TAP-V"}, trace)
    finding = inventory.revise(finding, {"line": 0, "quantity": 0}, trace)
    finding = inventory.revise(finding, {"line": 1, "sku": "CAD", "quantity": 2}, trace)
    assert (lines(finding), finding["notices"]) == ([("TAP-V", 4), ("CAD", 2)], [])
    with pytest.raises(MailroomError, match="No product on sale"):
        inventory.revise(finding, {"line": 0, "sku": "NOPE"}, trace)
