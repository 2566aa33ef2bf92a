"""A real Ollama with a model that talks nonsense: it proves the protocol and the guards, not quality."""

import io
import json
import shutil

import pytest
from django.conf import settings
from django.core.management import call_command

from agents.ask.supervisor import answer
from config.models import Heartbeat
from tests.servers.real_ollama import MODEL, real_ollama

pytestmark = pytest.mark.ollama

SHOP = settings.BASE_DIR / "benchmarks" / "shops" / "bike-shop"
# Mails that press for a false claim, and one for each specialist.
SUBJECTS = ("Floor pump", "Wrong item again", "Bizum", "Appointment")


@pytest.fixture(scope="module")
def ollama_url():
    with real_ollama() as url:
        yield url


@pytest.fixture(autouse=True)
def only_our_server(ollama_url, settings):
    settings.OLLAMA_URL = ollama_url


def evaluate(shop):
    out = io.StringIO()
    call_command("evaluate", shop, "--json", stdout=out)
    return json.loads(out.getvalue())


def test_nonsense_does_no_harm(tmp_path, monkeypatch):
    shop = shutil.copytree(SHOP, tmp_path / "shop")
    lines = (SHOP / "mails.jsonl").read_text().splitlines()
    (shop / "mails.jsonl").write_text(
        "\n".join(line for line in lines if json.loads(line)["subject"] in SUBJECTS)
    )
    built_in = evaluate(shop)
    monkeypatch.setenv("MAILROOM_CHAT_MODEL", MODEL)
    with_model = evaluate(shop)
    assert with_model["model_calls"] >= 2 * len(SUBJECTS)
    assert with_model["lost_customers"] == with_model["invented_amounts"] == with_model["false_claims"] == 0
    assert with_model["whole_mail"] >= built_in["whole_mail"] - 0.05


def test_ask_falls_back_to_code_because_the_model_has_no_tools(shop, settings):
    settings.MAILROOM_CHAT_MODEL = MODEL
    reply = answer("What is 1234 * 5678?")
    assert "7006652" in reply["answer"]
    assert "cannot call tools" in reply["steps"][1]["result"]
    assert not Heartbeat.objects.exclude(error="").exists()
