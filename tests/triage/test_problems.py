from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from config.models import Heartbeat
from triage import problems
from triage.models import Conversation


@pytest.fixture
def running(db):
    for part in problems.WORKING_PARTS:
        Heartbeat.record(part)


def test_every_page_says_when_the_workers_fall_silent(running, client, owner):
    client.force_login(owner)
    assert problems.current() == []
    Heartbeat.objects.filter(part="approvals").update(seen_at=timezone.now() - timedelta(minutes=2))
    for page in ("inbox", "reports", "admin:index"):
        assert b"The workers are not running" in client.get(reverse(page), follow=True).content


def test_a_failing_model_is_named_only_while_one_is_set(running, settings):
    Heartbeat.record("model", error="tiny: Ollama does not answer.")
    assert problems.current() == []
    settings.MAILROOM_CHAT_MODEL = "tiny"
    assert "Ollama does not answer" in problems.current()[0]


def test_a_reply_that_may_not_have_arrived_is_named(running):
    Conversation.objects.create().outgoing.create(state="uncertain", to=["ana@example.org"])
    assert "1 reply may not have reached" in problems.current()[0]
