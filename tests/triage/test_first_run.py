from decimal import Decimal

import pytest
from django.urls import reverse

from knowledge.catalogue.updates import update_product
from scheduling.models import CalendarChange
from tests.conftest import PASSWORD
from triage.first_run import checklist, trials
from triage.models import Message, Trial


def test_the_checklist_follows_what_the_shop_has(shop):
    assert [step.done for step in checklist.steps()] == [True, False, False, False, False]
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"))
    assert checklist.steps()[1].done


@pytest.mark.parametrize("printed", ["/", "/inbox/"])
def test_the_first_login_leads_to_getting_started_and_each_step_leads_back(client, owner, printed):
    asked_for = client.get(printed, follow=True).context["next"]
    login = {"username": owner.username, "password": PASSWORD, "next": asked_for}

    assert client.post(reverse("login"), login, follow=True).request["PATH_INFO"] == reverse("setup")
    assert "Back to Getting started" in client.get(checklist.steps()[1].url).text


def test_a_tried_mail_shows_its_draft_and_leaves_nothing_behind(transactional_db, shop, client, owner):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=9)
    client.force_login(owner)
    text = "How much are 3 webcams? Could we meet on Tuesday next week at 3 pm?"
    assert b"The agents are reading it" in client.post(reverse("setup"), {"text": text}, follow=True).content

    trials.run(Trial.objects.get().pk)

    assert b"360.00" in client.get(reverse("setup"), headers={"HX-Request": "true"}).content
    assert not Message.objects.exists()
    assert CalendarChange.objects.get().state == "released"
