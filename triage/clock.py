"""Wakes the workers when an undo delay ends, and again for whatever work was dropped.

The rows say what is left to do, so a lost task costs only time. django-q2's own schedules are too
coarse for this: they run once a minute at most.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Q
from django.utils import timezone

from config.models import Heartbeat
from triage import outbox, proposals, queues
from triage.models import Approval, Message, Run

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
SWEEP_SECONDS = 3
AGAIN_AFTER_SECONDS = 5
STORED_FOR = timedelta(seconds=30)
SWEEP_LIMIT = 500

_woken: dict[tuple[str, int], float] = {}


class Clock:
    def __init__(self) -> None:
        self._next_sweep = 0.0

    def run_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (now := time.monotonic()) < end:
            try:
                if now >= self._next_sweep:
                    self._next_sweep = now + SWEEP_SECONDS
                    Heartbeat.record("clock")
                    sweep()
                tick()
            except (DatabaseError, InterfaceError) as error:
                logger.warning("The database is not answering: %s", str(error).splitlines()[0])
                connection.close()
                time.sleep(1)
            time.sleep(TICK_SECONDS)


def tick() -> None:
    """What people are waiting for; run several times a second."""
    due = Q(state=Approval.State.DECIDED, resume_at__lte=timezone.now()) | Q(state=Approval.State.CLAIMED)
    decisions = Approval.objects.filter(due).order_by("resume_at")
    has_backlog = cache(queues.waiting)  # asked once a tick, however many are overdue
    for pk, decided_at, instruction in decisions.values_list(
        "pk", "decided_at", "decision__revision__instruction"
    ):
        # A redraft calls the chat model, and no approval should wait behind that.
        queue = queues.MAIL if instruction else queues.APPROVALS
        if _needs_waking((f"decision of {decided_at}", pk), queue, has_backlog):
            queues.enqueue("triage.tasks.carry_out", pk, queue=queue, ahead=bool(instruction))
    for pk in outbox.due():
        if _needs_waking(("outgoing", pk), queues.APPROVALS, has_backlog):
            queues.send(pk)


def sweep() -> None:
    """What a crash or a held-back mailbox left behind; run every few seconds."""
    outbox.sweep()
    proposals.collect()
    if not queues.waiting(queues.MAIL):
        stored = Message.objects.filter(
            status=Message.Status.STORED, received_at__lt=timezone.now() - STORED_FOR
        )
        for pk in stored.values_list("pk", flat=True)[:SWEEP_LIMIT]:
            queues.enqueue("triage.intake.read_stored", pk)
        unread = Message.objects.filter(status=Message.Status.QUEUED).values_list("conversation", flat=True)
        unstarted = Run.objects.unstarted().values_list("conversation", flat=True)
        # In random order, so that mail held back by a broken mailbox cannot crowd out the rest.
        for conversation_id in {*unread.order_by("?")[:SWEEP_LIMIT], *unstarted[:SWEEP_LIMIT]}:
            queues.read_mail(conversation_id)
    long_ago = time.monotonic() - 60 * AGAIN_AFTER_SECONDS
    for key in [key for key, when in _woken.items() if when < long_ago]:
        del _woken[key]


def _needs_waking(work: tuple[str, int], queue: str, has_backlog: Callable[[str], bool]) -> bool:
    """At once the first time; after that only if its task is no longer in the queue."""
    now, last = time.monotonic(), _woken.get(work)
    if last is not None and (now - last < AGAIN_AFTER_SECONDS or has_backlog(queue)):
        return False
    _woken[work] = now
    return True
