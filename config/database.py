"""Brings a database up to date before a command uses it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.crypto import salted_hmac
from django_q.models import Schedule
from psycopg.rows import DictRow, dict_row

from config.errors import MailroomError
from config.models import Installation

PREPARE_LOCK = 0x6D61696C
THREAD_TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
CHECKPOINT_TABLES = (*THREAD_TABLES, "checkpoint_migrations")


def parameters() -> dict[str, Any]:
    djangos_own = ("context", "cursor_factory", "prepare_threshold")
    return {
        name: value for name, value in connection.get_connection_params().items() if name not in djangos_own
    }


def connect() -> psycopg.Connection[DictRow]:
    """A connection beside Django's, which django-q2 may close at any time and our locks with it."""
    # Without autocommit the checkpointer appears to work and stores nothing.
    return psycopg.connect(**parameters(), autocommit=True, row_factory=dict_row)


def key_fingerprint() -> str:
    return salted_hmac("mailroom.fingerprint", "", algorithm="sha256").hexdigest()


def prepare() -> None:
    with _one_at_a_time() as own_connection:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        installation, _ = Installation.objects.get_or_create(defaults={"key_fingerprint": key_fingerprint()})
        if installation.key_fingerprint != key_fingerprint():
            raise MailroomError(
                "This database was made with another secret key. Set MAILROOM_SECRET_KEY to the one "
                "that its other machines use, or that is in the first home's secret_key file."
            )
        _set_up_checkpointer(installation, own_connection)
        _schedule_periodic_tasks()


@contextmanager
def _one_at_a_time() -> Iterator[psycopg.Connection[DictRow]]:
    with connect() as own:
        # Waiting inside Postgres would deadlock with the checkpointer's CREATE INDEX CONCURRENTLY.
        while not own.execute("SELECT 1 WHERE pg_try_advisory_lock(%s)", [PREPARE_LOCK]).fetchone():
            time.sleep(0.1)
        yield own


def _set_up_checkpointer(installation: Installation, own: psycopg.Connection[DictRow]) -> None:
    current = version("langgraph-checkpoint-postgres")
    if installation.checkpointer_version != current:
        # Imported here because it takes a second, and most commands never need it.
        from langgraph.checkpoint.postgres import PostgresSaver

        PostgresSaver(own).setup()
        Installation.objects.update(checkpointer_version=current)


def _schedule_periodic_tasks() -> None:
    ours = Schedule.objects.filter(name="mailroom")
    wanted = settings.MAILROOM_PERIODIC_TASKS
    if dict(ours.values_list("func", "minutes")) != wanted:
        ours.exclude(func__in=wanted).delete()
        for task, minutes in wanted.items():
            ours.update_or_create(
                name="mailroom", func=task, defaults={"schedule_type": Schedule.MINUTES, "minutes": minutes}
            )
