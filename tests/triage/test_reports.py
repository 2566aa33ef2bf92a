import csv
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from triage.models import Conversation
from triage.reports import figures
from triage.reports.views import inert

pytestmark = pytest.mark.django_db

HOSTILE_NAME = '=HYPERLINK("http://example.org")'


def answered(*, after, edited=False, state="approved", stock=0, days_ago=1):
    asked = timezone.now() - timedelta(days=days_ago)
    conversation = Conversation.objects.create(last_message_at=asked + after)
    message = conversation.messages.create(fingerprint=f"in{conversation.pk}", date=asked, received_at=asked)
    conversation.messages.create(fingerprint=f"out{conversation.pk}", date=asked + after, ours=True)
    run = conversation.runs.create(message=message, graph_version=1, reading={"categories": ["product"]})
    approval = conversation.approvals.create(run=run, state=state, version=1, decided_at=asked + after)
    findings = {"inventory": {"items": [{"name": HOSTILE_NAME, "sku": "A1", "stock": stock}]}}
    approval.drafts.create(
        version=1, body="a", text="b" if edited else "a", findings=findings, created_at=asked
    )


@pytest.fixture(autouse=True)
def a_week_of_mail():
    answered(after=timedelta(minutes=5))
    answered(after=timedelta(minutes=30), edited=True)
    answered(after=timedelta(hours=2), state="rejected", stock=None)
    answered(after=timedelta(days=3), days_ago=60)


def test_the_figures_cover_only_the_period():
    mail, replies, decisions, missing = figures.charts(timezone.now() - timedelta(days=7))
    assert mail.rows == [("Product", 3)]
    assert (replies.headline, [count for _band, count in replies.rows]) == ("30 minutes", [1, 1, 1, 0, 0])
    assert (decisions.headline, [count for _kind, count in decisions.rows]) == ("33%", [1, 1, 1])
    assert missing.rows == [(f"{HOSTILE_NAME} (A1)", 2)]


def test_the_page_escapes_a_products_name_and_the_export_disarms_it(client, viewer):
    client.force_login(viewer)
    assert b"=HYPERLINK(&quot;" in client.get(reverse("reports")).content
    export = client.get(reverse("reports-export"), {"days": 90}).content.decode("utf-8-sig")
    assert list(csv.reader(export.splitlines()))[-1][1:] == [f"'{HOSTILE_NAME} (A1)", "3"]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("+1", "'+1"),
        ("\t@a", "'@a"),
        ("＝1", "'=1"),
        ("a;=1", "a;'=1"),
        ("a\n-1", "a -1"),
        ("USB-C", "USB-C"),
    ],
)
def test_no_cell_can_run_as_a_formula(text, cell):
    assert inert(text) == cell
