"""django-q2's sentinel, made to notice the ways in which a cluster stops working while it lives."""

import logging
import os
import signal
import time
import uuid
from contextlib import suppress
from multiprocessing import Event, active_children
from typing import Any

from django.db import Error, connection
from django_q.cluster import Sentinel

from config import pulse
from config.models import Heartbeat

logger = logging.getLogger(__name__)

IDLE = -1  # a worker's timer between tasks
WEDGED_SECONDS = 10
HEARTBEAT_SECONDS = 5


class WatchfulSentinel(Sentinel):
    """Exits when the cluster is wedged, so that `up` or the container's restart policy starts a new one.

    A worker killed while it waits for a task takes the task queue's lock with it. The others then
    stay idle for ever beside a waiting task.
    """

    def __init__(self, part: str) -> None:
        self._part = part
        self._stopping = False
        self._last_progress = time.monotonic()
        self._next_heartbeat = 0.0
        super().__init__(Event(), Event(), uuid.uuid4(), start=False)  # type: ignore[no-untyped-call]
        signal.signal(signal.SIGTERM, self._ask_to_stop)
        signal.signal(signal.SIGINT, self._ask_to_stop)
        os.register_at_fork(after_in_child=_restore_signals)

    def _ask_to_stop(self, *_signal: object) -> None:
        self._stopping = True

    def status(self) -> Any:
        """The sentinel calls this on every round of its loop, also while it stops."""
        pulse.beat()
        if self._stopping:
            self.stop_event.set()
        if self.start_event.is_set():
            self._check_progress()
            self._report()
        return super().status()

    def reincarnate(self, process: Any) -> None:
        killed = (process.exitcode or 0) < 0
        if process is self.monitor or (killed and process is self.pusher):
            _abandon("A process that holds the cluster's queues was killed")
        super().reincarnate(process)  # type: ignore[no-untyped-call]

    def _check_progress(self) -> None:
        idle = any(worker.timer.get_obj().value == IDLE for worker in self.pool)
        if self.task_queue.empty() or not idle:
            self._last_progress = time.monotonic()
        elif time.monotonic() - self._last_progress > WEDGED_SECONDS:
            _abandon("Idle workers are not taking tasks")

    def _report(self) -> None:
        if time.monotonic() >= self._next_heartbeat:
            self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            with suppress(Error):
                Heartbeat.record(self._part)
            connection.close()  # a forked worker must not inherit it


def _restore_signals() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _abandon(why: str) -> None:
    logger.error("%s; ending the cluster so that it is restarted", why)
    for child in active_children():
        child.kill()
    # A normal exit would wait on the very queues that are stuck.
    os._exit(1)
