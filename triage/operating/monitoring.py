"""For whatever watches Mailroom from outside: readiness, and Prometheus metrics behind a token."""

from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models import Count, Min, Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django_q.models import OrmQ
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from config import disk
from config.models import Heartbeat
from triage import mailboxes, problems, queues
from triage.models import Approval, Conversation, Message, Outgoing


@login_not_required
def ready(request: HttpRequest) -> JsonResponse:
    """503 while mail is not being worked. It names parts, never their errors, since anyone may ask."""
    try:
        failing = problems.silent_parts(Heartbeat.objects.in_bulk())
        failing += ["mailboxes"] if mailboxes.problems() else []
    except Error:
        failing = ["database"]
    failing += ["disk"] if disk.is_full() else []
    return JsonResponse({"failing": failing}, status=503 if failing else 200)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.MAILROOM_METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.MAILROOM_METRICS_TOKEN}"
    ):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(_Rows()), content_type=CONTENT_TYPE_LATEST)


class _Rows(Collector):
    """Read from the database, so that every web server reports the whole installation."""

    def collect(self) -> Iterator[Gauge]:
        yield _counted("conversations", Conversation.objects.all(), "status", Conversation.Status.values)
        yield _counted("messages", Message.objects.all(), "status", Message.Status.values)
        yield _counted("approvals", Approval.objects.all(), "state", Approval.State.values)
        yield _counted("outgoing", Outgoing.objects.all(), "state", Outgoing.State.values)
        yield _counted("tasks", OrmQ.objects.all(), "key", [queues.MAIL, queues.APPROVALS])
        now = timezone.now()
        unread = Message.objects.filter(status__in=(Message.Status.STORED, Message.Status.QUEUED))
        oldest = unread.aggregate(oldest=Min("received_at"))["oldest"] or now
        yield Gauge(
            "mailroom_oldest_unread_seconds", "Age of the oldest unread mail.", (now - oldest).total_seconds()
        )
        yield Gauge(
            "mailroom_mailbox_problems", "Mailboxes that cannot fetch or send.", len(mailboxes.problems())
        )
        yield Gauge("mailroom_disk_free_bytes", "Room left in this web server's home.", disk.free_bytes())
        ages = Gauge("mailroom_heartbeat_age_seconds", "Time since a part reported.", labels=["part"])
        failing = Gauge("mailroom_part_failing", "1 if its last report was an error.", labels=["part"])
        for beat in Heartbeat.objects.all():
            ages.add_metric([beat.part], (now - beat.seen_at).total_seconds())
            failing.add_metric([beat.part], bool(beat.error))
        yield from (ages, failing)


def _counted(name: str, rows: QuerySet[Model], field: str, values: list[str]) -> Gauge:
    gauge = Gauge(f"mailroom_{name}", f"{name.title()} by {field}.", labels=[field])
    counts = dict.fromkeys(values, 0) | dict(rows.order_by().values_list(field).annotate(Count("pk")))
    for value, count in counts.items():
        gauge.add_metric([value], count)
    return gauge
