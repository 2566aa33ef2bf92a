"""A real `mailroom qcluster` on a queue of its own, and the time that it takes over a batch of tasks."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from benchmarks.speed import shop
from triage.models import Message

POLL_SECONDS = 0.004
PATIENCE_SECONDS = 300


class Cluster:
    def __init__(self, workers: int) -> None:
        self.queue = f"bench-{workers}"

    def read(self, messages: Sequence[Message]) -> float:
        seconds = self.run("triage.tasks.read_mail", [[message.conversation_id] for message in messages])
        unread = Message.objects.filter(pk__in=[m.pk for m in messages], status__in=["queued", "failed"])
        assert not unread.exists(), "Some mail was not read, so the time means nothing."
        return seconds

    def run(self, task: str, arguments: Sequence[Sequence[Any]]) -> float:
        """Seconds a task. Timed from when the first is taken, which leaves out the queue's idle polling."""
        with transaction.atomic():
            for given in arguments:
                async_task(task, *given, cluster=self.queue)
        tasks, deadline = OrmQ.objects.filter(key=self.queue), time.monotonic() + PATIENCE_SECONDS
        while tasks.filter(lock__lte=timezone.now()).count() == len(arguments):
            assert time.monotonic() < deadline, "The cluster did not start."
            time.sleep(POLL_SECONDS)
        began = time.perf_counter()
        while left := tasks.count():
            assert time.monotonic() < deadline, "The cluster did not finish."
            # Seldom while much is left, so that looking takes no time from the workers.
            time.sleep(POLL_SECONDS * left)
        return (time.perf_counter() - began) / len(arguments)


@contextmanager
def running(workers: int) -> Iterator[Cluster]:
    cluster = Cluster(workers)
    own = shop.installation(MAILROOM_WORKERS=str(workers), Q_CLUSTER_NAME=cluster.queue)
    with subprocess.Popen([*own.command, "qcluster"], env=own.environment) as process:
        try:
            yield cluster
        finally:
            process.terminate()
