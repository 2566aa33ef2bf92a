"""Postgres advisory locks, which say that a process is still at work and vanish when it dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

import psycopg
from psycopg.rows import DictRow

from config import database

# So that Postgres notices within a minute a machine that lost power and never closed its connection.
KEEPALIVE = "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"


class Work(IntEnum):
    SENDING = 0x73656E64
    FETCHING = 0x66657463


@contextmanager
def holding(work: Work, row_id: int) -> Iterator[psycopg.Connection[DictRow] | None]:
    """The connection that holds the lock, or None when another process has it."""
    key = [int(work), row_id % 2**31]
    with database.connect() as own:
        own.execute(KEEPALIVE)
        if not own.execute("SELECT 1 WHERE pg_try_advisory_lock(%s::int, %s::int)", key).fetchone():
            yield None
            return
        try:
            yield own
        finally:
            # Closing releases it too, but only a moment later.
            with suppress(psycopg.OperationalError):
                own.execute("SELECT pg_advisory_unlock_all()")
