"""One worker at a time in a conversation.

The lock lives on the checkpointer's own connection, so a worker that loses the lock can no longer
store a checkpoint either, and a killed worker's lock goes with it.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg

from agents.checkpoints import Threads
from config import database

CONVERSATION_LOCKS = 0x636F6E76


class _Session:
    def __init__(self) -> None:
        self.pid = os.getpid()
        self.connection = database.connect()
        self.threads = Threads(self.connection)

    def lock(self, function: str, conversation_id: int) -> bool:
        query = f"SELECT {function}(%s::int, %s::int) AS done"
        row = self.connection.execute(query, [CONVERSATION_LOCKS, conversation_id % 2**31]).fetchone()
        return bool(row and row["done"] is not False)


_local = threading.local()


def _session() -> _Session:
    session: _Session | None = getattr(_local, "session", None)
    if session is None or session.pid != os.getpid() or session.connection.closed:
        session = _local.session = _Session()
    return session


def threads() -> Threads:
    """For runs that have finished, which need no lock."""
    return _session().threads


def disconnect() -> None:
    if session := getattr(_local, "session", None):
        session.connection.close()


@contextmanager
def conversation_lock(conversation_id: int, *, wait: bool) -> Iterator[Threads | None]:
    """Yields the stored runs, or None when another worker is there and `wait` is false."""
    function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
    try:
        taken = _session().lock(function, conversation_id)
    except psycopg.OperationalError:  # Postgres has restarted since the last task
        disconnect()
        taken = _session().lock(function, conversation_id)
    if not taken:
        yield None
        return
    session = _session()
    try:
        yield session.threads
    finally:
        with suppress(psycopg.OperationalError):
            session.lock("pg_advisory_unlock", conversation_id)
