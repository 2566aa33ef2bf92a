"""How long to wait for a model that says nothing.

On a processor alone, a healthy model can read a prompt in silence for a minute, and from outside that
looks like a hung one. So the limit on silence is learnt. A call that passes it is left but not ended:
if the model does answer, it was only slow, and gets more time from then on.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.utils import timezone
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook

from agents.chat import providers
from config.models import ModelPace

T = TypeVar("T")

LEAST_SECONDS = 30.0
MARGIN = 2
REMEMBERED_FOR = timedelta(days=7)
PROBE_AFTER_SECONDS = 5.0


class GaveUpError(Exception):
    pass


class _Listener(BaseCallbackHandler):
    raise_error = True

    def __init__(self, name: str) -> None:
        self.name, self.longest_silence = name, 0.0
        self.began = self.last_heard = time.monotonic()
        self.left_for_silence = self.left = False

    def heard(self) -> None:
        now = time.monotonic()
        self.longest_silence, self.last_heard = max(self.longest_silence, now - self.last_heard), now
        if self.left_for_silence:
            _late[self.name] = self.longest_silence
        if self.left:
            raise GaveUpError  # closes the stream, so that the model stops writing

    def on_llm_new_token(self, *_token: Any, **_details: Any) -> None:
        self.heard()


_listener: ContextVar[_Listener | None] = ContextVar("listener to the model", default=None)
register_configure_hook(_listener, inheritable=True)
_hurried = threading.Event()
_late: dict[str, float] = {}  # noted by calls that were left, whose threads have no database connection


def wait_for(name: str, call: Callable[[], T]) -> T:
    """The call's result. Raises GaveUpError if the model or its server seems hung."""
    limit = _silence_allowed(name)
    listener, answer = _Listener(name), Future[T]()
    threading.Thread(target=copy_context().run, args=[_make, call, listener, answer], daemon=True).start()
    try:
        _watch(listener, answer, limit)
    finally:
        listener.left = True
    result = answer.result()
    _learn(name, listener.longest_silence)
    return result


def hurry() -> None:
    """For a queue's workers, whom other mail waits for. A command at a terminal waits out any silence."""
    _hurried.set()


def answered_late(name: str) -> bool:
    """Whether a call that this process left has been answered since it last asked."""
    if (silence := _late.pop(name, None)) is not None:
        _learn(name, silence)
    return silence is not None


def _make(call: Callable[[], T], listener: _Listener, answer: Future[T]) -> None:
    _listener.set(listener)
    try:
        result = call()
        listener.heard()
    except Exception as error:
        answer.set_exception(error)
    else:
        answer.set_result(result)


def _watch(listener: _Listener, answer: Future[Any], limit: float) -> None:
    deadline = listener.began + settings.MAILROOM_CHAT_SECONDS
    while True:
        left = min(deadline, listener.last_heard + limit) - time.monotonic()
        if wait([answer], min(left, PROBE_AFTER_SECONDS)).done:
            return
        if time.monotonic() >= deadline:
            raise GaveUpError(too_long())
        silence = time.monotonic() - listener.last_heard
        if silence >= limit:
            listener.left_for_silence = True
            raise GaveUpError(f"It said nothing for {limit:.0f} seconds. If it is only slow, it gets longer.")
        if silence >= PROBE_AFTER_SECONDS and providers.is_frozen(listener.name) and not answer.done():
            raise GaveUpError(providers.NO_OLLAMA)


def too_long() -> str:
    return f"No answer within {settings.MAILROOM_CHAT_SECONDS:g} seconds (MAILROOM_CHAT_SECONDS)."


def _silence_allowed(name: str) -> float:
    if not _hurried.is_set():
        return math.inf
    pace = ModelPace.objects.filter(name=name).first()
    return max(LEAST_SECONDS, MARGIN * pace.longest_silence if pace else 0)


def _learn(name: str, silence: float) -> None:
    now = timezone.now()
    recent = ModelPace.objects.filter(name=name, seen_at__gt=now - REMEMBERED_FOR)
    if not recent.filter(longest_silence__gte=silence).exists():
        ModelPace.objects.update_or_create(name=name, defaults={"longest_silence": silence, "seen_at": now})
