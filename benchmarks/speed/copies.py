"""Copies of the database, so that a small and a large shop can be measured by turns."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from config import database
from triage import locks


def of_database(name: str) -> BaseDatabaseWrapper:
    original, parameters = connections["default"], database.parameters()
    # Postgres copies only a database that nobody is using, and the MCP server's threads may be.
    original.close()
    locks.disconnect()
    with psycopg.connect(**parameters | {"dbname": "template1"}, autocommit=True) as server:
        in_use = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        server.execute(in_use, [parameters["dbname"]])
        server.execute(f"CREATE DATABASE {name} TEMPLATE {parameters['dbname']}")
    copy = original.copy()
    copy.settings_dict["NAME"] = name
    return copy


@contextmanager
def using(copy: BaseDatabaseWrapper) -> Iterator[None]:
    original, connections["default"] = connections["default"], copy
    try:
        yield
    finally:
        connections["default"] = original


def settle() -> None:
    """What autovacuum would have done in the time that a shop takes to grow."""
    with connections["default"].cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
