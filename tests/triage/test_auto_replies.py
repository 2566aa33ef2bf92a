import uuid
from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from agents.notices import notice
from config.models import Installation
from knowledge.catalogue.updates import update_product
from knowledge.models import CatalogueSource
from tests import flow
from tests.agents.chat.cases import reading as any_reading
from triage import auto_replies
from triage.models import Approval, AutoReplyRule, Conversation, Outgoing, Run
from triage.operating import restoring

ANA = "ana@example.org"


@pytest.fixture
def enabled(shop):
    auto_replies.create_rules()
    AutoReplyRule.objects.filter(category="product").update(enabled=True)


def quote(*, age=timedelta(0), **changes):
    item = {"sku": "POT-1", "as_of": (timezone.now() - age).isoformat()}
    return {"inventory": {"confident": True, "items": [item], "choices": [], "not_carried": []} | changes}


def waiting(*, to=ANA, message=None, reading=None, draft=None, **approval_fields):
    conversation = Conversation.objects.create(correspondent=to)
    mail = conversation.messages.create(
        **{"fingerprint": uuid.uuid4().hex, "from_address": to, "reply_to": to} | (message or {})
    )
    read = any_reading(**{"categories": ["product"]} | (reading or {}))
    run = Run.objects.create(conversation=conversation, message=mail, graph_version=1, reading=read)
    approval = conversation.approvals.create(run=run, version=1, **approval_fields)
    written = {"to": to, "body": "Hello", "text": "Hello", "author": "built-in", "findings": quote()}
    approval.drafts.create(version=1, **written | (draft or {}))
    return approval


def test_nothing_qualifies_by_default(shop):
    auto_replies.create_rules()
    assert not auto_replies.qualifies(waiting())


def test_a_routine_draft_in_an_enabled_category_qualifies(enabled):
    assert auto_replies.qualifies(waiting())


def test_mail_from_before_a_restore_waits_for_a_person(enabled):
    Installation.objects.get_or_create()
    earlier = waiting()
    restoring.hold_what_may_have_left()

    assert not auto_replies.qualifies(earlier)
    assert auto_replies.qualifies(waiting())


EXCLUDED = {
    "another category too": {"reading": {"categories": ["product", "policy"]}},
    "meeting": {"reading": {"categories": ["product", "meeting"]}},
    "complaint": {"reading": {"categories": ["product", "complaint"]}},
    "urgent": {"reading": {"urgent": True}},
    "unsure reading": {"reading": {"confident": False}},
    "read by a model": {"reading": {"reader": "some:9b"}},
    "written by a model": {"draft": {"author": "some:9b"}},
    "flagged": {"draft": {"notices": [notice("Look.")]}},
    "gap": {"draft": {"body": "[[price]]", "text": "[[price]]"}},
    "unsure finding": {"draft": {"findings": quote(confident=False)}},
    "not carried": {"draft": {"findings": quote(not_carried=["canoe"])}},
    "stale figures": {"draft": {"findings": quote(age=timedelta(days=8))}},
    "no findings": {"draft": {"findings": {}}},
    "machine mail": {"message": {"machine": "list"}},
    "old mail": {"message": {"date": timezone.now() - timedelta(days=30)}},
    "needs a person": {"needs_person": True},
}


@pytest.mark.parametrize("changes", EXCLUDED.values(), ids=EXCLUDED)
def test_anything_out_of_the_ordinary_waits_for_a_person(enabled, changes):
    assert not auto_replies.qualifies(waiting(**changes))


def test_a_failing_catalogue_import_stops_automatic_quotes(enabled):
    CatalogueSource.objects.create(location="/srv/prices.csv", problem="No such file.")
    assert not auto_replies.qualifies(waiting())


def test_another_reply_to_address_qualifies_only_once_a_person_has_used_it(enabled):
    first, second = (waiting(message={"from_address": "form@example.net"}) for _ in range(2))
    assert not auto_replies.qualifies(second)
    first.conversation.outgoing.create(parent=first.run.message, to=[ANA], state=Outgoing.State.SENT)
    assert auto_replies.qualifies(second)
    assert not auto_replies.qualifies(waiting(message={"from_address": "stranger@example.net"}))


def test_the_cap_counts_a_mailbox_over_a_day_however_it_is_spelt(enabled):
    for address in ("Ana@example.org", "ana+shop@example.org"):
        waiting(to=address, automatic=True, state=Approval.State.DECIDED, decided_at=timezone.now())
    assert not auto_replies.qualifies(waiting())
    assert auto_replies.qualifies(waiting(to="anabel@example.org"))
    Approval.objects.update(decided_at=timezone.now() - timedelta(hours=25))
    assert auto_replies.qualifies(waiting())


def test_the_owner_sees_what_people_did_with_such_drafts_before_enabling(client, owner, shop):
    auto_replies.create_rules()
    approved = {"state": Approval.State.APPROVED}
    for changes in (
        approved,
        approved,
        approved | {"draft": {"text": "Hello there"}},
        {"state": Approval.State.REJECTED},
        approved | {"automatic": True},
        approved | {"reading": {"confident": False}},
    ):
        waiting(**changes)
    client.force_login(owner)
    rule = AutoReplyRule.objects.get(category="product")
    page = client.get(reverse("admin:triage_autoreplyrule_change", args=[rule.pk]))
    assert "2 of 4 approved unchanged; 1 changed, 1 rejected" in page.text


def test_staff_cannot_enable_them(client, staff, enabled):
    client.force_login(staff)
    rule = AutoReplyRule.objects.get(category="policy")
    url = reverse("admin:triage_autoreplyrule_change", args=[rule.pk])
    assert client.post(url, {"enabled": "on", "daily_cap": 2}).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_a_price_question_is_answered_by_itself_and_marked_as_automatic(enabled, settings, tmp_path):
    settings.MAILROOM_UNDO_SECONDS, settings.MAILROOM_HOME = 0, tmp_path
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    flow.carry_out(flow.approval_of(flow.arrive("Hello, what is the price of 3 Webcam Full HD?")))
    [sent] = (tmp_path / "outbox").glob("*.eml")
    assert "Auto-Submitted: auto-replied" in sent.read_text()
    assert "360.00" in Outgoing.objects.get().body
