"""The least that a task could do with a mail: encode it once, and run an empty graph of our shape."""

import uuid
from functools import cache
from typing import Any, TypedDict

from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from agents import graph, specialists
from config import database
from knowledge import encoder

THREAD_PREFIX = "bare-"


class Route(TypedDict):
    """Where the supervisor sends the mail at each of its turns, as it did in the real run."""

    turns: list[list[str]]


def task(text: str, turns: list[list[str]]) -> None:
    encoder.encode([text])
    config = {"configurable": {"thread_id": f"{THREAD_PREFIX}{uuid.uuid4()}"}}
    _compiled().invoke(Route(turns=turns), config, durability="exit")


def _nothing(state: Route) -> None:
    return None


def _supervise(state: Route) -> Command[str]:
    return Command(update={"turns": state["turns"][1:]}, goto=state["turns"][0] or END)


def _pause(state: Route) -> None:
    interrupt("approval")


@cache
def _compiled() -> Any:
    empty = StateGraph(Route)
    for name in graph.shape().nodes:
        empty.add_node(name, {"supervisor": _supervise, "approval": _pause}.get(name, _nothing))
    empty.add_edge(START, "classifier")
    for name in ("classifier", *specialists.NAMES):
        empty.add_edge(name, "supervisor")
    empty.add_edge("drafter", "reviewer")
    empty.add_edge("reviewer", "approval")
    return empty.compile(PostgresSaver(database.connect()))
