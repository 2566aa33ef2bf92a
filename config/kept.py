"""Keeps what every mail reads of the owner's settings, for as long as their tables stay the same.

Inside `checked`, one query stands in for them all. Outside it, each function reads its tables as usual.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import TypeVar, TypeVarTuple

from django.db.models import Model

from config.queries import Statement

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
Versions = dict[str, int | None]

_tables: set[str] = set()
_checked: ContextVar[Versions | None] = ContextVar("the kept tables' versions", default=None)


def kept(
    *models: type[Model],
) -> Callable[[Callable[[*Arguments], Result]], Callable[[*Arguments], Result]]:
    """For a function that reads only these small tables. Callers share its result, so none may change it."""
    tables = frozenset(model._meta.db_table for model in models)
    _tables.update(tables)

    def decorate(read: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
        results: dict[tuple[*Arguments], tuple[Versions, Result]] = {}

        @wraps(read)
        def reuse(*arguments: *Arguments) -> Result:
            versions = _checked.get() or {}
            if not versions.keys() >= tables:
                return read(*arguments)
            own = {table: versions[table] for table in tables}
            if (known := results.get(arguments)) and known[0] == own:
                return known[1]
            result = read(*arguments)
            if _versions(tables) == own:  # or the result is of a later version
                results[arguments] = own, result
            return result

        return reuse

    return decorate


@contextmanager
def checked() -> Iterator[None]:
    """For one run or tool call, which may not see a setting that changes while it lasts."""
    token = _checked.set(_checked.get() or _versions(frozenset(_tables)))
    try:
        yield
    finally:
        _checked.reset(token)


def _versions(tables: frozenset[str]) -> Versions:
    return dict(_versions_query(tables).run([]).fetchall())


@cache
def _versions_query(tables: frozenset[str]) -> Statement:
    # Postgres writes each change as a new row: in a new place (ctid), marked with its transaction (xmin).
    version = "hashtextextended(string_agg(concat(ctid, xmin), ''), 0)"
    return Statement(" UNION ALL ".join(f"SELECT '{table}', {version} FROM {table}" for table in tables))
