"""Has a mail read, picks the specialists, and decides when there is enough to draft from."""

from typing import Any

from django.utils.translation import gettext_noop
from langgraph.graph import END
from langgraph.types import Command

from agents import chat, classifier, scheduler
from agents.categories import action_for
from agents.notices import notice
from agents.questions import is_service
from agents.state import Category, Reading, Specialist, State
from agents.trace import Trace

SPECIALIST_FOR: dict[Category, Specialist] = {
    "policy": "researcher",
    "product": "inventory",
    "meeting": "scheduler",
}


def entry(state: State) -> str:
    if "decision" in state:  # an approved reply whose facts changed before it could be sent
        return "revise"
    return "drafter" if "reading" in state else "classifier"  # a proposal comes already read


def classify(state: State) -> dict[str, Any]:
    mail, trace = state["mail"], Trace("classifier")
    reading = classifier.read(mail, trace)
    calendar_trace = Trace("scheduler")
    if mail["calendar"] and scheduler.note_reply(mail, calendar_trace):
        reading = _without_meeting(reading)
    elif chat.enabled("classifier") and not mail["machine"] and "categories" not in mail:
        # Imported here so that workers without a chat model never load its client.
        from agents.chat.reading import improve

        reading = improve(mail, reading, trace)
    return {"reading": reading, "steps": trace.steps + calendar_trace.steps}


def _without_meeting(reading: Reading) -> Reading:
    """An answer to our invitation asks for no meeting, though it may ask something else."""
    asked: list[Category] = [name for name in reading["categories"] if name in ("product", "policy")]
    categories: list[Category] = asked or ["automated"]
    return reading | {
        "categories": categories,
        "action": action_for(categories),
        "confident": True,
        "reason": notice(gettext_noop("It answers our invitation; the meeting has been updated.")),
    }


def supervise(state: State) -> Command[str]:
    """Each specialist reports once at most, so the loop ends."""
    reading, trace = state["reading"], Trace("supervisor")
    update: dict[str, Any] = {}
    with trace.step("route") as step:
        reported = {*state.get("findings", {}), *state.get("failures", {})}
        goto: list[str]
        if reading["action"] != "respond":
            sure_to_ignore = reading["action"] == "ignore" and reading["confident"]
            update["outcome"], goto = "filed" if sure_to_ignore else "notified", [END]
        elif wanted := [name for name in _specialists_for(reading) if name not in reported]:
            goto = [*wanted]
        elif "researcher" not in reported and (questions := _unplaced_questions(state)):
            update["reading"], goto = reading | {"questions": questions}, ["researcher"]
        else:
            goto = ["drafter"]
        step["result"] = update.get("outcome") or ", ".join(goto)
    return Command(update={**update, "steps": trace.steps}, goto=goto)


def _specialists_for(reading: Reading) -> list[Specialist]:
    return [name for category, name in SPECIALIST_FOR.items() if category in reading["categories"]]


def _unplaced_questions(state: State) -> list[str]:
    """A product question that names a service, or nothing, may be one that the documents answer."""
    stock, reading = state.get("findings", {}).get("inventory"), state["reading"]
    if stock is None:
        return []
    asked = [sentence["text"] for sentence in reading["sentences"] if sentence["category"] == "product"]
    if stock["items"] or stock["choices"] or stock["not_carried"]:
        services = [words for words in stock["not_carried"] if is_service(words, reading["language"])]
        asked = [text for text in asked if any(words in text for words in services)]
    return asked[:3]
