"""Advisory locks that keep mails which arrive at the same moment out of each other's way."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

_SESSION_SPACE, _TRANSACTION_SPACE = 7301, 7302


@contextmanager
def held(name: str) -> Iterator[None]:
    """Across transactions. Postgres lets go of it if the process dies."""
    _call("pg_advisory_lock", _SESSION_SPACE, name)
    try:
        yield
    finally:
        with suppress(Error):  # a lost connection has lost its locks too
            _call("pg_advisory_unlock", _SESSION_SPACE, name)


def until_commit(name: str) -> None:
    _call("pg_advisory_xact_lock", _TRANSACTION_SPACE, name)


def _call(function: str, space: int, name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s, hashtext(%s))", [space, name])
