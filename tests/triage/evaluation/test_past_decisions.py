from decimal import Decimal

import pytest
from django.apps import apps

from knowledge.catalogue.aliases import learn_alias
from knowledge.catalogue.updates import update_product
from tests import flow
from triage import rereading
from triage.evaluation import history, replay
from triage.evaluation.scoring import Scorecard

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def catalogue(shop):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)


def every_row():
    ours = [model for model in apps.get_models() if model._meta.app_label != "config"]
    return {model: list(model._base_manager.order_by("pk").values()) for model in ours}


def misses():
    card = Scorecard(history.catalogue())
    return [card.add(expected, replay.outcome(message)) for message, expected in history.decided_mails(None)]


def test_approved_mail_is_read_again_and_nothing_is_stored_or_held(staff):
    message = flow.arrive("What is the price of 3 webcams? Could we have a call next Tuesday at 3pm?")
    flow.approve(flow.approval_of(message), user=staff)
    gift = flow.arrive("Do you offer gift wrapping?", sender="bo@example.org")
    flow.approve(flow.approval_of(gift), user=staff, text="We do.")
    flow.arrive("How much is a webcam?", sender="undecided@example.org")
    before = every_row()
    assert misses() == [[], []]
    assert every_row() == before
    [_, (_, expected)] = history.decided_mails(None)
    assert expected.items[0].quantity == 3
    assert expected.meeting.start.hour == 15


def test_a_correction_does_not_help_with_the_mail_that_taught_it(staff):
    rereading.recategorise(flow.arrive("What is the price of 3 webcams?"), ["spam"], user=staff)
    assert misses() == [["action"]]


def test_nor_does_a_learnt_product_name(staff):
    teacher = flow.arrive("What is the price of 2 peepers?")
    learn_alias("WEB-1", "peepers", teacher.pk)
    assert replay.outcome(teacher)["items"] == []
    later = flow.arrive("How much are 5 peepers?", sender="bo@example.org")
    assert replay.outcome(later)["items"][0]["sku"] == "WEB-1"
