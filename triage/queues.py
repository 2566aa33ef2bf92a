"""Hands work to the django-q2 workers.

A task carries only an id and is safe to run twice. Enqueue inside the transaction that makes the
work necessary: the two then commit or roll back together.
"""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import close_old_connections, transaction
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.tasks import async_task

from config.queries import NO_DISK_WAIT, Statement

MAIL = "mailroom"
APPROVALS = "approvals"
AHEAD = timedelta(days=365)

# Each is a transaction of its own. If Postgres loses one in a crash, the task only runs again.
_TAKE_THE_NEXT = Statement(f"""
    UPDATE django_q_ormq SET lock = %s WHERE id = (
        SELECT id FROM django_q_ormq WHERE key = %s AND lock < %s ORDER BY lock LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING id, payload, {NO_DISK_WAIT}
""")
_DELETE = Statement(f"DELETE FROM django_q_ormq WHERE id = %s RETURNING {NO_DISK_WAIT}")


class Broker(ORM):
    """django-q2's ORM broker, which by itself hands tasks out in no particular order."""

    def get_connection(self, list_key: str | None = None) -> Any:  # type: ignore[override]
        return super().get_connection().order_by("lock")

    def dequeue(self) -> list[tuple[int, str]]:
        """In one statement, so that two clusters never go for the same task and find it taken."""
        close_old_connections()
        options: dict[str, Any] = settings.Q_CLUSTER
        now = timezone.now()
        rows = _TAKE_THE_NEXT.run([now + timedelta(seconds=options["retry"]), self.list_key, now])
        taken = [row[:2] for row in rows.fetchall()]
        if not taken:
            time.sleep(options["poll"])
        return taken

    def delete(self, task_id: int) -> None:
        self.get_connection()  # which replaces a dead one
        _DELETE.run([task_id])


class _AheadBroker(Broker):
    def enqueue(self, task: str) -> Any:
        return OrmQ.objects.create(key=self.list_key, payload=task, lock=timezone.now() - AHEAD).pk


def enqueue(task: str, row_id: int, *, queue: str = MAIL, ahead: bool = False) -> None:
    """`ahead` is for what a person is waiting for, which should not queue behind a night's mail."""
    # Outside a transaction, django-q2 may close the caller's connection.
    with transaction.atomic():
        broker = _AheadBroker(queue) if ahead else None
        async_task(task, row_id, cluster=queue, broker=broker, task_name=f"{task}:{row_id}")


def read_mail(conversation_id: int) -> None:
    enqueue("triage.tasks.read_mail", conversation_id)


def send(outgoing_id: int) -> None:
    enqueue("triage.tasks.send", outgoing_id, queue=APPROVALS)


def waiting(queue: str) -> bool:
    """Whether the queue holds a task that no worker has taken yet."""
    return OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists()
