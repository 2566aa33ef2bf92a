"""Runs the graph on the Postgres checkpointer, and says where each run stands."""

from dataclasses import dataclass
from typing import Any, cast

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command
from psycopg.rows import DictRow

from agents import graph
from agents.state import Decision, State
from config import kept

STEP_LIMIT = 25


@dataclass(frozen=True)
class Standing:
    state: State
    interrupt_id: str | None  # set while the run waits for a decision
    midway: bool  # stopped by an error


class Threads:
    """The graph's stored runs. The caller must hold the thread's lock: two resumes would both go on."""

    def __init__(self, connection: psycopg.Connection[DictRow]) -> None:
        # Strict, so that a checkpoint can only ever hold plain data.
        self._saver = PostgresSaver(connection, serde=JsonPlusSerializer(allowed_msgpack_modules=None))
        self._graph = graph.shape().compile(self._saver)

    def standing(self, thread_id: str) -> Standing:
        snapshot = self._graph.get_state(_config(thread_id))
        interrupt_id = snapshot.interrupts[0].id if snapshot.interrupts else None
        return Standing(cast(State, snapshot.values), interrupt_id, bool(snapshot.next) and not interrupt_id)

    def start(self, thread_id: str, state: State) -> Standing:
        return self._run(thread_id, state)

    def resume(self, thread_id: str, interrupt_id: str, decision: Decision) -> Standing:
        # By id, because a bare value that is given twice would answer the next pause as well.
        return self._run(thread_id, Command(resume={interrupt_id: decision}))

    def delete(self, thread_id: str) -> None:
        self._saver.delete_thread(thread_id)

    def _run(self, thread_id: str, given: State | Command[Any]) -> Standing:
        # Stored only on pausing or ending. Every node is safe to repeat, so a crash just starts again.
        with kept.checked():
            stored = self._graph.invoke(given, _config(thread_id), durability="exit", version="v2")
        # It raises unless the checkpoint was written, so there is no need to read that back.
        return Standing(stored.value, stored.interrupts[0].id if stored.interrupts else None, midway=False)


def _config(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id}, "recursion_limit": STEP_LIMIT}
