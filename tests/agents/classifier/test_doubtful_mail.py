from dataclasses import replace

import pytest

from agents.classifier.evidence import with_catalogue
from agents.classifier.scores import score
from agents.classifier.verdict import judge
from agents.notices import display
from knowledge.catalogue.importing import import_file

DISCLAIMER = (
    "\n\nRegards,\nMo Khan\n\nThis message is private. If it was not meant for you, erase it and tell us. "
    "We are not responsible for viruses or for any loss that they cause."
)
NEWSLETTER = (
    "From: news@shop.example\n\nOur winter sale is on! Up to 60% off. Discover the new collection. "
    "Shop now. Follow us on Instagram. View in browser. You signed up for our news. Unsubscribe."
)


def test_a_disclaimer_does_not_drown_a_short_request(read):
    assert read("Two more sacks of compost please." + DISCLAIMER)["categories"] == ["product"]


@pytest.mark.parametrize(
    "rule",
    ["---------- Forwarded message ---------", "-----Mensagem original-----", "Begin forwarded message:"],
)
def test_a_question_above_a_forwarded_newsletter_is_answered(read, rule):
    reading = read(f"Do you deliver to Malta?\n\n{rule}\n{NEWSLETTER}", subject="Fwd: Winter sale")
    assert (reading["categories"], reading["questions"]) == (["policy"], ["Do you deliver to Malta?"])


def test_a_newsletter_forwarded_without_a_request_is_filed(read):
    assert read(f"FYI\n\n----- Forwarded message -----\n{NEWSLETTER}")["action"] == "ignore"


def test_a_customers_mail_forwarded_by_a_colleague_is_read(read):
    text = "Can you take this?\n\n----- Forwarded message -----\nHello, how much are 6 oak shelves?"
    assert "product" in read(text)["categories"]


def test_a_customer_who_writes_through_a_group_is_not_filed(read):
    text = "We need 9 desk lamps, what do they cost?\n--\nTo unsubscribe from this group, email the owner."
    assert read(text, machine="list")["action"] == "notify"


def test_sarcastic_thanks_are_not_filed(read):
    assert (
        read("Thanks a million for the teapot with no lid and a crack down the side.")["action"] != "ignore"
    )


def test_whoever_greets_us_as_a_customer_is_not_one(read):
    assert read("Prezado cliente, segue o boleto do pedido 881. Favor confirmar.")["action"] != "respond"
    assert read("Dear customer service, where is my order 881?")["categories"] == ["order"]


@pytest.mark.parametrize(
    ("goods", "chance", "category"),
    [
        ("watering cans", 0.15, "product"),
        ("watering cans", 0.022, "other"),
        ("watering cans", 0.001, "spam"),
        ("violins", 0.15, "other"),
        ("violins", 0.022, "spam"),
    ],
)
def test_asking_for_what_the_shop_sells_settles_a_doubt(shop, tmp_path, goods, chance, category):
    catalogue = tmp_path / "catalogue.csv"
    catalogue.write_text("sku,name,price,stock\nCAN-1,Watering can,12.00,9\n")
    import_file(catalogue)
    scores = score(
        "", f"Our winter sale is on! Discover the new collection. Shop now. I would like to buy 4 {goods}."
    )
    senders = dict.fromkeys(scores.senders, 0.0) | {"customer": chance, "spam": 1 - chance}
    scores = replace(scores, senders=senders)

    verdict = with_catalogue(scores, judge(scores))

    assert verdict.categories == [category]
    assert category != "product" or "watering cans" in display(verdict.reason)


@pytest.mark.parametrize(
    "request_", ["I would like to buy two of these blankets.", "My order has not arrived."]
)
def test_a_request_above_a_pasted_newsletter_is_not_filed(read, request_):
    assert read(f"Hello,\n{request_}\n\n{NEWSLETTER}", subject="Winter sale")["action"] != "ignore"


def test_an_invoice_signed_by_a_collections_desk_is_a_suppliers(read):
    text = "Hello,\n\nAny news on invoice 7731 for order 5520?\n\nPat Lim\n"
    assert read(f"{text}Accounts Receivable")["categories"] == ["business"]
    assert read("How much are 2 desk lamps?\n\nPat Lim\nAccounts Receivable")["categories"] == ["product"]


def test_an_authoritys_deadline_is_urgent_and_a_scams_is_not(read):
    inspector = (
        "Following this morning's inspection, your premises will be closed unless the fire exit is cleared "
        "by 5 pm today. Confirm at once.\n\nJ. Moss\nFire Safety Officer, City Council"
    )
    scam = "Your mailbox will be deleted in 2 hours. Click here at once to verify your password."
    assert [(r["action"], r["urgent"]) for r in (read(inspector), read(scam))] == [
        ("notify", True),
        ("ignore", False),
    ]
