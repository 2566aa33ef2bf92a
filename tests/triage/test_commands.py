"""`triage` and `approvals`, whose JSON other programs rely on."""

import json
from decimal import Decimal
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from knowledge.catalogue.updates import update_product
from tests import flow
from triage.models import Outgoing

pytestmark = pytest.mark.django_db(transaction=True)


def rows(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), "--json", stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.fixture
def mail(shop, tmp_path):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    path = tmp_path / "in.eml"
    path.write_bytes(flow.eml("What is the price of 3 webcams?", Message_ID="<41@example.org>"))
    return path


def test_triage_prints_the_same_outcome_for_the_same_mail(mail):
    first, again = rows("triage", mail, mail)
    assert first == again == rows("approvals", "list")[0]
    call_command("approvals", "list", stdout=(listing := StringIO()))
    assert "ana@example.org “Hello”" in listing.getvalue()
    assert "360.00" in first.pop("draft")
    assert first == {
        "file": str(mail),
        "message_id": "<41@example.org>",
        "status": "awaiting_approval",
        "approval": again["approval"],
        "language": "en",
        "categories": ["product"],
        "action": "respond",
        "urgent": False,
        "items": [{"sku": "WEB-1", "quantity": 3, "unit_price": "120.00", "stock": 12}],
        "options": [],
        "passages": [],
        "related": [],
        "meeting": None,
        "version": 1,
        "author": "built-in",
        "model_calls": 0,
        "error": None,
    }


def test_a_missing_file_is_named_and_the_rest_go_on(mail, tmp_path):
    with pytest.raises(CommandError, match=r"absent\.eml"):
        rows("triage", tmp_path / "absent.eml", mail)
    assert len(rows("approvals", "list")) == 1


def test_approve_sends_a_text_as_notepad_saves_it(mail, tmp_path):
    (tmp_path / "reply.txt").write_bytes("Olá!\r\nSão R$ 360,00.\r\n".encode("utf-8-sig"))
    approval = rows("triage", mail)[0]["approval"]
    assert rows("approvals", "approve", approval, "--text", tmp_path / "reply.txt")[0]["status"] == "sent"
    assert Outgoing.objects.get().body == "Olá!\nSão R$ 360,00."
    assert rows("approvals", "list") == []


def test_approve_fails_and_says_why_when_the_price_changed(mail):
    approval = rows("triage", mail)[0]["approval"]
    update_product("WEB-1", price=Decimal("130.00"))
    with pytest.raises(CommandError, match=r"unsent.*130"):
        rows("approvals", "approve", approval)
    with pytest.raises(CommandError, match="newer version"):
        rows("approvals", "approve", approval, "--draft", 1)
    assert rows("approvals", "reject", approval)[0]["status"] == "rejected"


@pytest.mark.parametrize("unknown", [999, 10**30])
def test_an_unknown_approval_is_named(unknown):
    with pytest.raises(CommandError, match=f"no approval {unknown}"):
        rows("approvals", "approve", unknown)
