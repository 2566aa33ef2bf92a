"""For the queries that every mail makes: written with the ORM, but compiled and planned only once.

Building a small query's SQL takes Django about five times as long as Postgres takes to answer it.
Each call asks Postgres, so nothing here can go stale.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from typing import Any, Generic, TypeVar, TypeVarTuple, cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.postgresql.base import Cursor, ServerBindingCursor
from django.db.backends.utils import CursorWrapper
from django.db.models import Expression, Field, Lookup, Model, QuerySet
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")

# Selected by a statement that is its own transaction, it commits without waiting for the disk. All
# see the change at once, and only a crash of Postgres itself, before any ordinary commit, undoes it.
NO_DISK_WAIT = "set_config('synchronous_commit', 'off', true)"


def prepared(query: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], list[Row]]:
    """Turns a function that returns a queryset into one that returns its rows.

    The function runs once, with stand-ins for its arguments. So whatever varies, the time included,
    must be an argument, and an argument can only be a look-up's value: a plain one, and never None.
    The rows are instances of one model, or come from `values_list`.
    """
    # Django's usual cursor writes the values into the SQL, which Postgres must then plan anew.
    return _as_function(query, ServerBindingCursor)


def compiled(query: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], list[Row]]:
    """Like `prepared`, but planned for each call: for arguments that may match a few rows or thousands."""
    return _as_function(query, Cursor)


def _as_function(
    query: Callable[[*Arguments], QuerySet[Any, Row]], cursor_class: type
) -> Callable[[*Arguments], list[Row]]:
    @cache
    def built(arguments: int) -> _Query[Row]:
        stand_ins: Any = map(_StandIn, range(arguments))
        return _Query(query(*stand_ins), cursor_class)

    @wraps(query)
    def rows(*arguments: *Arguments) -> list[Row]:
        return built(len(arguments)).rows(arguments)

    return rows


class AnyOf(Lookup[Any]):
    """`in` with the whole list as one parameter, so that the SQL is the same for any length."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        (column, own), (values, given) = compiler.compile(self.lhs), compiler.compile(self.rhs)
        return f"{column} = ANY({values})", (*own, *given)


class _StandIn(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any]]:
        return "%s", (self,)


class _Query(Generic[Row]):
    def __init__(self, queryset: QuerySet[Any, Row], cursor_class: type) -> None:
        self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, self._parameters = self._compiler.as_sql()
        self._statement = Statement(sql, cursor_class)
        columns = [column for column, _sql, _alias in self._compiler.select]
        self._converters = self._compiler.get_converters(columns)
        self._as_row = _row_maker(queryset, columns)

    def rows(self, arguments: Sequence[object]) -> list[Row]:
        values: list[Any] = [
            arguments[p.position] if isinstance(p, _StandIn) else p for p in self._parameters
        ]
        rows = self._compiler.apply_converters(self._statement.run(values).fetchall(), self._converters)
        return [self._as_row(row) for row in rows]


class Statement:
    """SQL that is run again and again on Django's connection."""

    def __init__(self, sql: str, cursor_class: type = ServerBindingCursor) -> None:
        self._sql, self._cursor_class, self._thread = sql, cursor_class, threading.local()

    def run(self, values: list[Any]) -> CursorWrapper:
        cursor = self._cursor()
        cursor.execute(self._sql, values)
        return cursor

    def _cursor(self) -> CursorWrapper:
        connection: Any = connections[DEFAULT_DB_ALIAS]
        connection.close_if_health_check_failed()
        connection.ensure_connection()
        # Kept, because a cursor remembers how to convert its query's values.
        cursor = getattr(self._thread, "cursor", None)
        if cursor is None or cursor.connection is not connection.connection:
            with connection.wrap_database_errors:
                cursor = self._thread.cursor = self._cursor_class(connection.connection)
        return cast(CursorWrapper, connection._prepare_cursor(cursor))


def _row_maker(queryset: QuerySet[Any, Any], columns: list[Any]) -> Callable[[Sequence[Any]], Any]:
    kind, query = queryset._iterable_class, queryset.query
    if kind is ValuesListIterable:
        return tuple
    if kind is FlatValuesListIterable:
        return lambda row: row[0]
    if kind is ModelIterable and not query.select_related:
        return partial(_instance, queryset.model, columns, list(query.annotation_select))
    raise TypeError("A prepared query returns instances of one model, or comes from values_list.")


def _instance(model: type[Model], columns: list[Any], annotations: list[str], row: Sequence[Any]) -> Model:
    fields = len(columns) - len(annotations)  # which come first
    names = [column.target.attname for column in columns[:fields]]
    instance = model.from_db(DEFAULT_DB_ALIAS, names, row[:fields])
    vars(instance).update(zip(annotations, row[fields:], strict=True))
    return instance
