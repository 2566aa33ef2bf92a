"""The pause for a person's decision, and what follows each decision."""

import logging
from typing import Any, cast

from django.utils.translation import gettext_noop
from langgraph.graph import END
from langgraph.types import Command, interrupt

from agents import drafter, scheduler
from agents.notices import notice
from agents.specialists import MODULES, cause
from agents.state import Decision, Findings, Notice, Revision, Specialist, State, Step
from agents.trace import Trace
from config.outages import DATABASE_DOWN

logger = logging.getLogger(__name__)

REVISES: dict[Specialist, set[str]] = {
    "inventory": {"line", "choice", "sku", "quantity"},
    "researcher": {"answer"},
    "scheduler": {"start"},
}
NOT_CHECKED = gettext_noop("Nothing was sent, because the facts could not be checked again: %(cause)s")
NOT_CHANGED = gettext_noop("The change could not be made: %(cause)s")
NOT_BOOKED = gettext_noop("Nothing was sent, because the calendar could not be changed: %(cause)s")


def await_decision(state: State) -> Command[str]:
    # Resuming reruns a node from its top, so nothing may come before the interrupt.
    decision: Decision = interrupt("approval")
    update = {"decision": decision, "changes": [], "objections": [], "instruction": ""}
    if decision["verdict"] == "reject":
        return Command(update={**update, "outcome": "rejected"}, goto=END)
    return Command(update=update, goto="recheck" if decision["verdict"] == "approve" else "revise")


def refresh(findings: Findings, steps: list[Step]) -> tuple[Findings, list[Notice]]:
    """Today's findings, and whatever changed that makes a draft of the old ones untrue."""
    fresh: dict[str, Any] = {}
    changes: list[Notice] = []
    for name, module in MODULES.items():
        if name in findings:
            trace = Trace(name)
            try:
                fresh[name], changed = module.refresh(findings[name], trace)
            finally:
                steps += trace.steps
            changes += changed
    return cast(Findings, fresh), changes


def _apply(revision: Revision, findings: Findings, steps: list[Step]) -> Findings:
    revised: dict[str, Any] = dict(findings)
    for name, keys in REVISES.items():
        if keys.intersection(revision) and name in findings:
            trace = Trace(name)
            revised[name] = MODULES[name].revise(findings[name], revision, trace)
            steps += trace.steps
    return cast(Findings, revised)


def revise(state: State) -> Command[str]:
    revision = state["decision"].get("revision", {})
    steps: list[Step] = []
    try:
        findings, changes = refresh(_apply(revision, state.get("findings", {}), steps), steps)
    except Exception as error:
        return _failed(state, NOT_CHANGED, error, steps)
    update = _new_version(state, findings, changes, steps)
    if instruction := revision.get("instruction"):
        return Command(update={**update, "instruction": instruction}, goto="drafter")
    return Command(update=update, goto="approval")


def recheck(state: State) -> Command[str]:
    steps: list[Step] = []
    try:
        findings, changes = refresh(state.get("findings", {}), steps)
    except Exception as error:
        return _failed(state, NOT_CHECKED, error, steps)
    if changes:
        return Command(update=_new_version(state, findings, changes, steps), goto="approval")
    return Command(update={"steps": steps}, goto="book")


def book(state: State) -> Command[str]:
    findings, trace = state.get("findings", {}), Trace("scheduler")
    meeting = findings.get("scheduler")
    if meeting and meeting["change_id"] is not None:
        try:
            meeting, obstacles = scheduler.book(meeting, trace)
        except Exception as error:
            return _failed(state, NOT_BOOKED, error, trace.steps)
        findings = findings | {"scheduler": meeting}
        if obstacles:
            return Command(update=_new_version(state, findings, obstacles, trace.steps), goto="approval")
    return Command(update={"findings": findings, "outcome": "approved", "steps": trace.steps}, goto=END)


def _new_version(
    state: State, findings: Findings, changes: list[Notice], steps: list[Step]
) -> dict[str, Any]:
    draft = drafter.next_version(state | {"findings": findings})
    return {"findings": findings, "draft": draft, "changes": changes, "steps": steps}


def _failed(state: State, text: str, error: Exception, steps: list[Step]) -> Command[str]:
    if isinstance(error, DATABASE_DOWN):
        raise error
    logger.warning("A decision on message %s failed: %s", state["mail"]["id"], type(error).__name__)
    changes = [notice(text, cause=cause(error))]
    return Command(update=_new_version(state, state.get("findings", {}), changes, steps), goto="approval")
