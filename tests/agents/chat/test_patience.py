"""Telling a hung model from a slow one. The limits are shortened; the overall time-out is the default."""

import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.chat import calls, health, patience, providers
from config.models import Heartbeat, ModelPace
from tests.installation import eventually
from tests.servers.ollama import MODEL, Dripping


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(patience, "LEAST_SECONDS", 0.3)
    monkeypatch.setattr(patience, "_late", {})
    monkeypatch.setattr(patience, "_hurried", threading.Event())
    patience.hurry()


def ask():
    return calls.text(MODEL, "Be brief.", "Hello", max_tokens=20)


def known_to_pause(seconds, *, days_ago=0):
    seen_at = timezone.now() - timedelta(days=days_ago)
    ModelPace.objects.create(name=MODEL, longest_silence=seconds, seen_at=seen_at)


@pytest.mark.parametrize("midway", [False, True])
def test_a_silent_model_is_left_and_rested(ollama, midway):
    known_to_pause(0.01)
    ollama.hang()
    if midway:
        ollama.say(Dripping("Dear customer", pause=0, then_hang=True))

    with pytest.raises(health.ModelError, match="said nothing"):
        ask()
    assert health.resting(MODEL)


def test_a_model_that_keeps_writing_may_take_longer_than_any_silence(ollama):
    known_to_pause(0.6)
    ollama.say(Dripping("word " * 30, pause=0.05))

    assert len(ask().split()) == 30


def test_a_model_that_never_stops_writing_meets_the_overall_limit(ollama, settings):
    known_to_pause(60)
    settings.MAILROOM_CHAT_SECONDS = 0.5
    ollama.say(Dripping("word " * 10_000, pause=0.02))

    with pytest.raises(health.ModelError, match="MAILROOM_CHAT_SECONDS"):
        ask()


def test_a_model_that_answers_after_it_was_left_gets_longer_and_is_used_again(ollama):
    go_on = threading.Event()
    ollama.say(lambda _request: go_on.wait() and "Late")
    with pytest.raises(health.ModelError):
        ask()

    go_on.set()

    eventually(lambda: not health.resting(MODEL), seconds=20)
    assert ModelPace.objects.get().longest_silence >= patience.LEAST_SECONDS
    assert Heartbeat.objects.get(part="model").error == ""


@pytest.mark.parametrize(("days_ago", "kept"), [(6, True), (8, False)])
def test_a_model_known_to_be_slow_is_waited_for_and_measured_anew_after_a_week(ollama, days_ago, kept):
    known_to_pause(60, days_ago=days_ago)
    ollama.say(Dripping("Hello", pause=0.4))

    assert ask() == "Hello"
    assert (ModelPace.objects.get().longest_silence == 60) is kept


def test_a_model_that_hangs_on_its_first_call_is_left_too(ollama):
    ollama.hang()

    with pytest.raises(health.ModelError, match="said nothing"):
        ask()


def test_a_command_at_a_terminal_waits_out_a_silence_and_measures_it(ollama):
    patience._hurried.clear()
    known_to_pause(0.01)
    ollama.say(Dripping("Hello", pause=0.4))

    assert ask() == "Hello"
    assert ModelPace.objects.get().longest_silence >= 0.4


def test_a_frozen_server_is_left_early_however_slow_its_model(ollama, monkeypatch):
    monkeypatch.setattr(patience, "PROBE_AFTER_SECONDS", 0.1)
    known_to_pause(80)
    ollama.say(Dripping("Hello", pause=0.4))
    assert ask() == "Hello"

    monkeypatch.setattr(providers, "PROBE_SECONDS", 0.2)
    ollama.freeze()
    with pytest.raises(health.ModelError, match="Ollama does not answer"):
        ask()
