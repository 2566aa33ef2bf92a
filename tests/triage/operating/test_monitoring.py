import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from prometheus_client.parser import text_string_to_metric_families

from config.models import Heartbeat
from config.services.chroma import free_port
from triage import problems
from triage.models import Conversation


def test_readiness_names_the_parts_that_are_silent(client, db):
    Heartbeat.record("clock")
    answer = client.get("/health/ready")
    assert (answer.status_code, answer.json()) == (503, {"failing": ["workers", "approvals"]})
    for part in problems.WORKING_PARTS:
        Heartbeat.record(part)
    assert client.get("/health/ready").status_code == 200


def test_metrics_need_the_token(client, db, settings):
    Conversation.objects.create(status="failed")
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.MAILROOM_METRICS_TOKEN = "secret"
    assert client.get("/metrics", headers={"Authorization": "Bearer guess"}).status_code == 401

    text = client.get("/metrics", headers={"Authorization": "Bearer secret"}).content.decode()
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    assert [(s.name, s.labels) for s in samples if s.value] == [
        ("mailroom_conversations", {"status": "failed"}),
        ("mailroom_disk_free_bytes", {}),
    ]


def test_the_doctor_names_each_broken_part_and_still_checks_the_rest(transactional_db, shop, settings):
    settings.MAILROOM_CHAT_MODEL, settings.OLLAMA_URL = "tiny", f"http://127.0.0.1:{free_port()}"
    settings.MAILROOM_SMTP_URL = f"smtp://127.0.0.1:{free_port()}"
    settings.MAILROOM_BACKUPS_KEPT = 0
    output = StringIO()
    with pytest.raises(CommandError, match=r"Failed: chat model, mail\."):
        call_command("doctor", "--json", stdout=output)

    results = {row["check"]: row for row in map(json.loads, output.getvalue().splitlines())}
    assert {results[name]["status"] for name in ("database", "encoder", "search", "calendar")} == {"ok"}
    assert "Ollama does not answer" in results["chat model"]["detail"]
    assert "mailroom up" in results["processes"]["detail"]
    assert results["backups"]["status"] == "ok"
