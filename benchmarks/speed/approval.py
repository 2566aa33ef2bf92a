"""From approving a draft to the SMTP server having it, behind a long queue of mail and behind none."""

import random
import time
from collections.abc import Iterator
from statistics import median

from django.db import transaction
from django_q.models import OrmQ

from benchmarks.speed import shop
from benchmarks.speed.table import Row, duration, time_ratio
from tests.installation import eventually
from tests.servers import smtp
from triage import approvals, queues
from triage.models import Approval, Message, Outgoing

SAMPLES = 10  # idle, then twice as many under load, then idle again
WARM_UP = 3
SPARE = 0.4  # more mail than asked for, which the workers read while the samples are taken


def measure(queued: int) -> list[Row]:
    with smtp.running_smtp() as server, shop.installation(MAILROOM_SMTP_URL=server.url).up():
        ready = _ready_drafts(WARM_UP + 4 * SAMPLES)
        idle = [_time_to_send(ready) for _ in range(WARM_UP + SAMPLES)][WARM_UP:]
        loaded = []
        for _ in range(2 * SAMPLES):
            if (waiting := _waiting()) < queued * (1 + SPARE / 8):
                with transaction.atomic():
                    shop.receive(round(queued * (1 + SPARE)) - waiting, enqueue=True)
            loaded.append(_time_to_send(ready))
        _forget_queued_mail()
        idle += [_time_to_send(ready) for _ in range(SAMPLES)]
    note = (
        f"medians of {len(loaded)} approvals on each side, under `up` with two workers; the idle ones "
        f"came before and after. The slowest took {duration(max(loaded))}, and {duration(max(idle))} idle."
    )
    what = f"approval to send, {queued} mails queued"
    return [time_ratio(what, median(loaded), median(idle), at_most=2, note=note)]


def _waiting() -> int:
    return OrmQ.objects.filter(key=queues.MAIL).count()


def _ready_drafts(count: int) -> Iterator[Approval]:
    """Without those for a meeting, which would compete for the same hours and come back unsent."""
    ready = Approval.objects.filter(state=Approval.State.OPEN, needs_person=False).exclude(
        conversation__categories__contains=["meeting"]
    )
    while ready.count() < count:
        shop.receive(count, enqueue=True)
        eventually(lambda: not _waiting(), seconds=300)
    return iter(ready.order_by("-pk")[:count])


def _time_to_send(ready: Iterator[Approval]) -> float:
    approval = next(ready)
    time.sleep(random.uniform(0, 0.2))  # or approving would fall into step with the clock's polling
    approvals.approve(approval, version=approval.version, user=None, at_once=True)
    sent = Outgoing.objects.filter(approval=approval, sent_at__isnull=False).select_related("approval")
    outgoing = eventually(sent.first)
    return float((outgoing.sent_at - outgoing.approval.decided_at).total_seconds())


def _forget_queued_mail() -> None:
    """Quicker than waiting for the workers to read it."""
    Message.objects.filter(status=Message.Status.QUEUED).update(status=Message.Status.FILED)
    OrmQ.objects.filter(key=queues.MAIL).delete()
    time.sleep(1)
