import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from agents.notices import display
from config.errors import MailroomError
from knowledge.corrections import remember
from knowledge.models import Correction, Rule

TAUGHT = "Can we rent your back room for a birthday party?"
REWORDED = "I'd like to hire the room at your place for my daughter's birthday celebration, is that possible?"
PRICE = "How much is the oak table?"


def teach(text=TAUGHT, categories=("business",), message_id=7):
    return remember(subject="", text=text, categories=categories, message_id=message_id)


@pytest.mark.parametrize("text", [REWORDED, "Podemos alugar a sala de vocês para uma festa de aniversário?"])
def test_a_correction_changes_differently_worded_mail_until_it_is_deleted(read, text):
    before = read(text)["categories"]
    assert before != ["business"]
    correction = teach()
    assert read(text)["categories"] == ["business"]
    correction.delete()
    assert read(text)["categories"] == before


def test_a_correction_leaves_other_mail_alone(read):
    teach()
    assert read(PRICE)["categories"] == ["product"]
    assert read("Do you sell birthday candles?")["categories"] == ["product"]


def test_a_mails_own_correction_is_left_out(read):
    teach()
    assert read(TAUGHT, id=8)["categories"] == ["business"]
    assert read(TAUGHT, id=7)["categories"] != ["business"]


def test_a_second_correction_replaces_the_first(read):
    teach()
    teach(categories=["meeting"])
    assert Correction.objects.count() == 1
    assert read(TAUGHT)["categories"] == ["meeting"]


def test_a_customer_is_not_filed_for_resembling_filed_mail(read):
    teach(categories=["spam"])
    reading = read(REWORDED)
    assert (reading["action"], reading["confident"]) == ("respond", False)
    assert read(TAUGHT)["action"] == "ignore"


def test_an_unknown_category_is_refused(db):
    with pytest.raises(MailroomError, match="product, policy"):
        teach(categories=["gossip"])


@pytest.mark.parametrize(
    ("conditions", "applies"),
    [
        ({"sender": "Ana@Mail.Example.org"}, True),
        ({"domain": "@example.org"}, True),
        ({"domain": "ample.org"}, False),
        ({"words": "sofa, ÓAK  table"}, True),
        ({"words": "tab\n.*"}, False),
        ({"domain": "example.org", "words": "sofa"}, False),
        ({"domain": "example.org", "active": False}, False),
    ],
)
def test_a_rule_applies_when_all_its_conditions_hold(read, conditions, applies):
    Rule.objects.create(name="Trade", category="business", **conditions)
    assert read(PRICE)["categories"] == (["business"] if applies else ["product"])


def test_the_first_rule_decides_and_another_may_assign(read, staff):
    Rule.objects.create(name="Late", position=3, words="oak", category="order")
    Rule.objects.create(name="Mute", position=2, words="oak", ignore=True)
    Rule.objects.create(name="Tables", position=1, words="table", assignee=staff)
    teach(PRICE)
    reading = read(PRICE)
    assert (reading["action"], reading["assignee"]) == ("ignore", staff.pk)
    assert "Mute" in display(reading["reason"])


def test_a_rule_rescues_a_web_form_but_not_a_bounce(read):
    Rule.objects.create(name="Form", words="table", category="product")
    assert read(PRICE, machine="notification")["action"] == "respond"
    assert read(PRICE, machine="bounce")["action"] == "ignore"


@pytest.mark.parametrize(
    "fields",
    [
        {"words": " , ", "ignore": True},
        {"words": "oak"},
        {"domain": "https://example.org/", "ignore": True},
        {"words": "oak", "ignore": True, "category": "product"},
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(db, fields):
    with pytest.raises(ValidationError):
        Rule(name="Odd", **fields).full_clean()


def test_the_owner_adds_rules_and_deletes_corrections_in_the_admin(client, owner, shop):
    client.force_login(owner)
    rule = {"name": "Bank", "active": "on", "position": 1, "domain": "bank.example", "ignore": "on"}
    assert "bank.example" in client.post(reverse("admin:knowledge_rule_add"), rule, follow=True).text
    assert Rule.objects.get().ignore

    correction = teach()
    assert TAUGHT in client.get(reverse("admin:knowledge_correction_changelist")).text
    assert TAUGHT in client.get(reverse("admin:knowledge_correction_change", args=[correction.pk])).text
    client.post(reverse("admin:knowledge_correction_delete", args=[correction.pk]), {"post": "yes"})
    assert not Correction.objects.exists()
