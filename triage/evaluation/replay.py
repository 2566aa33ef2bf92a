"""Has the agents read an old mail again, outside the graph, so that nothing is stored, held or sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import cast

from django.db import transaction

from agents import chat, classifier, drafter, specialists, supervisor
from agents.chat.reading import improve
from agents.scheduler.understanding import understand
from agents.state import Findings, Mail, Reading, State
from agents.trace import Trace
from knowledge.models import LearntAlias, Shop
from triage import briefing, outcomes
from triage.evaluation.scoring import Outcome
from triage.models import Message


def outcome(message: Message) -> Outcome:
    mail, trace = _as_it_arrived(message), Trace("classifier")
    reading = classifier.read(mail, trace)
    if chat.enabled("classifier"):
        reading = improve(mail, reading, trace)
    state = State(mail=mail, reading=reading, findings={}, steps=trace.steps)
    if reading["action"] == "respond":
        with _leaving_no_trace(message):
            _consult(state)
        _draft(state)
    draft = state.get("draft")
    return {
        **{key: cast(Outcome, reading)[key] for key in ("language", "categories", "action", "urgent")},
        **outcomes.evidence(state["findings"]),
        "meeting": _meeting(mail, state["reading"]),
        "draft": draft and draft["body"],
        "author": draft and draft["author"],
        "model_calls": sum(step["model_call"] for step in state["steps"]),
    }


def _as_it_arrived(message: Message) -> Mail:
    """Without the category that a person gave it, or our replies since."""
    mail = briefing.mail_of(message)
    mail.pop("categories", None)
    mail["history"] = [
        turn
        for turn in mail["history"]
        if not turn["ours"] or datetime.fromisoformat(turn["date"]) < message.received_at
    ]
    return mail


@contextmanager
def _leaving_no_trace(message: Message) -> Iterator[None]:
    """The agents skip corrections and saved answers from the mail in hand, but not product names."""
    with transaction.atomic():
        LearntAlias.objects.filter(message_id=message.pk).delete()
        yield
        transaction.set_rollback(True)


def _consult(state: State) -> None:
    # The scheduler would hold a time, on a connection of its own. Marked as heard from, it is not called.
    while (route := supervisor.supervise(state | {"failures": {"scheduler": ""}})).goto != ["drafter"]:
        state["reading"] = cast(State, route.update).get("reading", state["reading"])
        for name in specialists.NAMES:
            if name in cast(list[str], route.goto):
                finding = specialists.MODULES[name].investigate(state["mail"], state["reading"], Trace(name))
                state["findings"] |= cast(Findings, {name: finding})


def _draft(state: State) -> None:
    while "draft" not in state:
        _apply(state, cast(State, drafter.write(state)))
        _apply(state, cast(State, drafter.review(state).update))


def _apply(state: State, update: State) -> None:
    state.update(update | {"steps": state["steps"] + update["steps"]})


def _meeting(mail: Mail, reading: Reading) -> dict[str, str | None] | None:
    if "meeting" not in reading["categories"]:
        return None
    requested = understand(mail, reading, Shop.current().timezone, []).requested
    return {"requested_start": requested.isoformat() if requested else None}
