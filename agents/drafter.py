"""Writes the reply, and has the reviewer check what a chat model wrote."""

from typing import Any

from django.utils.translation import gettext_noop
from langgraph.types import Command

from agents import chat, reviewer
from agents.edits import carry_edits
from agents.notices import notice
from agents.replies import answers, letter
from agents.state import BUILT_IN, Draft, State
from agents.trace import Trace
from knowledge.wording import Phrases

MODEL_TRIES = 2

NO_MODEL = gettext_noop("The chat model did not answer, so the built-in mode wrote this draft.")
REJECTED = gettext_noop("The reviewer refused the chat model's draft, so the built-in mode wrote this one.")
NOT_REDRAFTED = gettext_noop("The chat model could not follow your instruction, so the text is as it was.")
CHECK_TRANSLATION = gettext_noop(
    "The chat model translated the part quoted from %(file)s. Check its translation."
)


def write(state: State) -> dict[str, Any]:
    trace, objections = Trace("drafter"), state.get("objections", [])
    with trace.step("compose") as step:
        composed = letter.compose(state)
        step["result"] = ", ".join(composed.sections) or state["reading"]["categories"][0]
    draft = composed.as_draft()
    if len(objections) >= MODEL_TRIES:
        draft = _without_model(state, draft, REJECTED)
    elif chat.enabled("drafter") and state["mail"]["id"] is not None:
        # Imported here so that workers without a chat model never load its client.
        from agents.chat import writing

        written = writing.write(
            mail=state["mail"],
            reading=state["reading"],
            findings=state.get("findings", {}),
            sections=composed.sections,
            composed=composed.body,
            instruction=state.get("instruction", ""),
            objections=objections,
            trace=trace,
        )
        if written:
            draft["body"], draft["author"] = written[0].strip(), written[1]
            return {"candidate": draft, "steps": trace.steps}
        draft = _without_model(state, draft, NO_MODEL)
    elif state.get("instruction"):
        draft = _without_model(state, draft, NO_MODEL)
    return {"draft": draft, "candidate": None, "steps": trace.steps}


def _without_model(state: State, composed: Draft, why: str) -> Draft:
    if state.get("instruction"):
        kept = state["draft"] | {"notices": [*composed["notices"], notice(NOT_REDRAFTED)]}
        return _noting_translations(state, kept)
    return composed | {"notices": [*composed["notices"], notice(why)]}


def review(state: State) -> Command[str]:
    trace, candidate = Trace("reviewer"), state.get("candidate")
    with trace.step("check against the findings") as step:
        if candidate is None:
            step["result"] = "composed by code from the findings"
            return Command(update={"steps": trace.steps}, goto="approval")
        objection = reviewer.objection(
            candidate["body"],
            mail=state["mail"],
            reading=state["reading"],
            findings=state.get("findings", {}),
            sections=letter.compose(state).sections,
            composed=candidate["composed"],
        )
        step["result"] = objection or "supported"
    if objection:
        objections = [*state.get("objections", []), objection]
        return Command(update={"objections": objections, "steps": trace.steps}, goto="drafter")
    if before := state.get("draft"):
        edited = before.get("edited", before["body"])
        candidate["edited"] = _merge(state, before["body"], edited, candidate["body"])
    draft = _noting_translations(state, candidate)
    return Command(update={"draft": draft, "candidate": None, "steps": trace.steps}, goto="approval")


def _noting_translations(state: State, draft: Draft) -> Draft:
    """Where a model has translated a passage, the approver is asked to check that, not to do it."""
    research = state.get("findings", {}).get("researcher")
    if draft["author"] == BUILT_IN or research is None:
        return draft
    # A passage that was changed or picked after the model wrote still stands in its own language.
    untranslated = {
        answer["passage"]["file"]
        for answer, text in zip(research["answers"], answers.said(research["answers"]), strict=True)
        if answer["passage"] and answer["needs_translation"] and text and text in draft["body"]
    }
    notices = [
        notice(CHECK_TRANSLATION, needs_person=True, file=remark["values"]["file"])
        if remark["text"] == answers.NEEDS_TRANSLATION and remark["values"]["file"] not in untranslated
        else remark
        for remark in draft["notices"]
    ]
    return draft | {"notices": notices}


def next_version(state: State) -> Draft:
    """The draft with today's findings, in the words that the model and the approver gave it."""
    before, fresh = state["draft"], letter.compose(state).as_draft()
    draft = fresh | {
        "author": before["author"],
        "body": fresh["body"]
        if before["author"] == BUILT_IN
        else _merge(state, before["composed"], before["body"], fresh["body"]),
        "edited": _merge(state, before["composed"], state["decision"]["body"], fresh["body"]),
    }
    return _noting_translations(state, draft)


def _merge(state: State, base: str, edited: str, fresh: str) -> str:
    return carry_edits(base=base, edited=edited, fresh=fresh, phrases=Phrases(state["reading"]["language"]))
