"""Hands work to the django-q2 workers.

A task carries only an id and is safe to run twice. Enqueue inside the transaction that makes the
work necessary: the two then commit or roll back together.
"""

from django.db import transaction
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

MAIL = "mailroom"
APPROVALS = "approvals"


def enqueue(task: str, row_id: int, *, queue: str = MAIL) -> None:
    # Outside a transaction, django-q2 may close the caller's connection.
    with transaction.atomic():
        async_task(task, row_id, cluster=queue, task_name=f"{task}:{row_id}")


def read_mail(conversation_id: int) -> None:
    enqueue("triage.tasks.read_mail", conversation_id)


def send(outgoing_id: int) -> None:
    enqueue("triage.tasks.send", outgoing_id, queue=APPROVALS)


def waiting(queue: str) -> bool:
    """Whether the queue holds a task that no worker has taken yet."""
    return OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists()
