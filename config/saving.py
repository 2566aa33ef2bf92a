"""For the rows that every mail writes: `Model.save`, with SQL that is built and planned only once."""

from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.models import Field, Model

from config.queries import NO_DISK_WAIT, Statement


def save(row: Model, *changed: str, wait_for_disk: bool = True) -> None:
    """Inserts a new row whole. Of a stored one it writes the `changed` fields, or all if none is named.

    It is for models with an automatic id and no signals, and for plain values, not expressions.
    """
    connection, is_new = connections[DEFAULT_DB_ALIAS], row.pk is None
    returning = "id" if wait_for_disk or connection.in_atomic_block else f"id, {NO_DISK_WAIT}"
    fields, statement = _insert(type(row), returning) if is_new else _update(type(row), changed, returning)
    values = [field.get_db_prep_save(field.pre_save(row, is_new), connection) for field in fields]
    if (written := statement.run(values).fetchone()) is None:
        raise DatabaseError(f"{row._meta.label} {row.pk} has been deleted.")
    row.pk, row._state.adding, row._state.db = written[0], False, DEFAULT_DB_ALIAS


@cache
def _insert(model: type[Model], returning: str) -> tuple[list[Field[Any, Any]], Statement]:
    fields = _written(model)
    columns, values = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    sql = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({values}) RETURNING {returning}'
    return fields, Statement(sql)


@cache
def _update(
    model: type[Model], changed: tuple[str, ...], returning: str
) -> tuple[list[Field[Any, Any]], Statement]:
    by_name = {field.name: field for field in _written(model)}
    fields = [by_name[name] for name in changed or by_name]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{model._meta.db_table}" SET {settings} WHERE id = %s RETURNING {returning}'
    return [*fields, model._meta.pk], Statement(sql)


def _written(model: type[Model]) -> list[Field[Any, Any]]:
    return [field for field in model._meta.concrete_fields if not field.primary_key and not field.generated]
