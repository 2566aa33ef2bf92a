"""Remembers a model's failure, for the banner and so that every worker leaves it alone for a while."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

import httpx
from django.utils import timezone

from agents.chat import AGENTS, model_name, patience
from agents.chat.providers import NO_OLLAMA, provider_of
from config.errors import MailroomError
from config.models import Heartbeat

T = TypeVar("T")

PART = "model"
PAUSE = timedelta(minutes=2)


class ModelError(MailroomError):
    """The model gave no usable answer. The built-in mode takes over."""


def resting(name: str) -> bool:
    """Whether the model failed a moment ago. Without this, a hung server would delay every mail."""
    if patience.answered_late(name):
        _note_recovery(name)
    recent = Heartbeat.objects.filter(part=PART, seen_at__gt=timezone.now() - PAUSE)
    return recent.filter(error__startswith=f"{name}: ").exists()


def watched(name: str, call: Callable[[], T]) -> T:
    """Makes one call, in another thread, and records how it went."""
    with reporting_failure(name):
        result = patience.wait_for(name, call)
    _note_recovery(name)
    return result


def _note_recovery(name: str) -> None:
    if not _another_is_failing(name):
        Heartbeat.record(PART)


@contextmanager
def reporting_failure(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each provider has errors of its own, with no common base
        if "does not support tools" in str(error):
            # It can still read and write mail, so it gets neither a banner nor a rest.
            raise ModelError(f"{name}: This model cannot call tools.") from error
        problem = f"{name}: {explain(name, error)}"
        Heartbeat.record(PART, error=problem)
        raise ModelError(problem) from error


def explain(name: str, error: Exception) -> str:
    if isinstance(error, httpx.TimeoutException):
        return patience.too_long()
    if provider_of(name) == "ollama":
        if isinstance(error, ConnectionError | httpx.TransportError):
            return NO_OLLAMA
        if getattr(error, "status_code", None) == httpx.codes.NOT_FOUND:
            return f"Ollama does not have this model. Run: mailroom use_model {name}"
    return " ".join(str(error).replace("\0", "").split())[:200] or type(error).__name__


def _another_is_failing(name: str) -> bool:
    others = tuple(f"{other}: " for other in map(model_name, AGENTS) if other and other != name)
    return any(beat.error.startswith(others) for beat in Heartbeat.objects.filter(part=PART))
