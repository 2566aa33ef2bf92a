"""Runs the agents on a made-up mail as far as the draft, leaving nothing behind."""

from typing import cast

from langgraph.checkpoint.memory import InMemorySaver

from agents import graph
from agents.state import Mail, State
from knowledge.documents.answers import forget_messages
from scheduling import changes

NO_MESSAGE = 0


def rehearse(mail: Mail) -> State:
    in_memory = graph.shape().compile(InMemorySaver())
    start = State(mail=mail | {"id": NO_MESSAGE})
    state = cast(State, in_memory.invoke(start, {"configurable": {"thread_id": "rehearsal"}}))
    meeting = state.get("findings", {}).get("scheduler")
    if meeting and meeting["change_id"]:
        changes.release(meeting["change_id"])
    forget_messages([NO_MESSAGE])
    return state
