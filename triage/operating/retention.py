"""Removes what is no longer needed. The workers run `prune` every hour."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.utils import timezone
from django_q.models import Task

from config import database
from triage.models import Conversation, Run

SETTLED = (Conversation.Status.WAITING, Conversation.Status.FILED, Conversation.Status.CLOSED)
BATCH = 200
FAILED_TASKS_KEPT = timedelta(days=7)


def prune() -> None:
    now = timezone.now()
    if settings.MAILROOM_KEEP_DAYS:
        _prune_conversations(now - timedelta(days=settings.MAILROOM_KEEP_DAYS))
    prune_checkpoints()
    Session.objects.filter(expire_date__lt=now).delete()
    Task.objects.filter(stopped__lt=now - FAILED_TASKS_KEPT).delete()


def _prune_conversations(before: datetime) -> None:
    """Never one that still waits for someone, nor mail that has only just been imported."""
    old = Conversation.objects.filter(status__in=SETTLED, last_message_at__lt=before)
    old = old.exclude(messages__received_at__gte=before).exclude(snoozed_until__gt=timezone.now())
    while batch := list(old.values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            # Locked, so that a mail joining one at this moment is not deleted with it.
            locked = list(
                Conversation.objects.filter(pk__in=batch).select_for_update().values_list("pk", flat=True)
            )
            old.filter(pk__in=locked).delete()


def prune_checkpoints() -> None:
    """A run's are deleted when it ends; these are the ones that a crash or an erasure left."""
    unfinished = f"SELECT thread_id::text FROM {Run._meta.db_table} WHERE finished_at IS NULL"
    with connection.cursor() as cursor:
        for table in database.THREAD_TABLES:
            cursor.execute(f"DELETE FROM {table} WHERE thread_id NOT IN ({unfinished})")
