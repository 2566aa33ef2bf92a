from decimal import Decimal

from django.urls import reverse

from knowledge.catalogue.updates import update_product
from scheduling.models import CalendarChange
from triage.first_run import checklist, trials
from triage.models import Message, Trial


def test_the_checklist_follows_what_the_shop_has(shop):
    assert [step.done for step in checklist.steps()] == [True, False, False, False, False]
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"))
    assert checklist.steps()[1].done


def test_a_tried_mail_shows_its_draft_and_leaves_nothing_behind(transactional_db, shop, client, owner):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=9)
    client.force_login(owner)
    text = "How much are 3 webcams? Could we meet on Tuesday next week at 3 pm?"
    assert b"The agents are reading it" in client.post(reverse("setup"), {"text": text}, follow=True).content

    trials.run(Trial.objects.get().pk)

    assert b"360.00" in client.get(reverse("setup"), headers={"HX-Request": "true"}).content
    assert not Message.objects.exists()
    assert CalendarChange.objects.get().state == "released"
