"""What must be true at the end. The SMTP server's own log is the witness for what was sent."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import icalendar
from django.db import connection

from benchmarks.soak.people import message_id
from scheduling.models import Meeting
from triage.models import Approval, Message, Outgoing, Run
from triage.operating import retention

OUTCOMES = {"sent", "rejected", "filed", "needs_person"}
KILLS_ALLOWED = 3


def too_little(*, mails: int, log: list[Any], paused: int) -> Iterator[str]:
    """A product that sent and booked nothing would double nothing either."""
    booked = Meeting.objects.filter(status=Meeting.Status.BOOKED).count()
    for what, count, least in [
        ("replies arrived", len(log), mails // 2),
        ("meetings were booked", booked, min(mails // 40, 15)),  # the calendar has room for about 35
        ("runs stayed paused to the end", paused, mails // 40),
    ]:
        if count < least:
            yield f"only {count} {what}, where at least {least} should have"


def failures(
    *, mails: int, rounds: int, log: list[Any], approved: dict[str, str], kills: dict[str, int]
) -> list[str]:
    return [
        *_outcomes(mails, kills),
        *_deadly_mails(kills),
        *_replies(log, approved),
        *_meetings(log),
        *_leftovers(rounds),
    ]


def _outcomes(mails: int, deadly_senders: Iterable[str]) -> Iterator[str]:
    harmless = Message.objects.filter(ours=False).exclude(from_address__in=deadly_senders)
    stored = list(harmless.values_list("message_id", "status"))
    copies = Counter(key for key, _status in stored)
    for key in map(message_id, range(mails)):
        if copies[key] != 1:
            yield f"{key} is stored {copies[key]} times"
    yield from (f"{key} ended as {status}" for key, status in stored if status not in OUTCOMES)


def _deadly_mails(kills: dict[str, int]) -> Iterator[str]:
    for sender, count in kills.items():
        statuses = list(Message.objects.filter(from_address=sender).values_list("status", flat=True))
        if (count, statuses) != (KILLS_ALLOWED, ["failed"]):
            yield f"the mail from {sender} killed {count} workers and ended as {statuses}"


def _replies(log: list[Any], approved: dict[str, str]) -> Iterator[str]:
    for parent, count in Counter(delivery.mail["In-Reply-To"] for delivery in log).items():
        if count > 1:
            yield f"{parent} was answered {count} times"
    for delivery in log:
        marks = re.findall(r"^ref \S+", delivery.mail.get_body(["plain"]).get_content(), re.MULTILINE)
        if [approved.get(mark) for mark in marks] != delivery.recipients:
            yield f"a reply to {delivery.recipients} left unapproved"
    arrived = {delivery.mail["Message-ID"] for delivery in log}
    for key, state in Outgoing.objects.values_list("message_id", "state"):
        if state not in ("sent", "uncertain") or (state == "sent" and key not in arrived):
            yield f"{key} is {state}, and {'arrived' if key in arrived else 'never arrived'}"
    if lost := Approval.objects.filter(state=Approval.State.APPROVED, outgoing=None).count():
        yield f"{lost} approvals have no reply"


def _meetings(log: list[Any]) -> Iterator[str]:
    booked = list(Meeting.objects.filter(status=Meeting.Status.BOOKED).order_by("start"))
    yield from (f"two meetings overlap at {b.start}" for a, b in pairwise(booked) if b.start < a.end)
    yield from (f"{who} has {n} meetings" for who, n in Counter(m.attendee for m in booked).items() if n > 1)
    invited = {
        (delivery.recipients[0], icalendar.Calendar.from_ical(part.get_content()).events[0].start)
        for delivery in log
        for part in delivery.mail.walk()
        if part.get_content_type() == "text/calendar"
    }
    held = {(meeting.attendee, meeting.start) for meeting in booked}
    unsure = {to[0] for to in Outgoing.objects.filter(state="uncertain").values_list("to", flat=True)}
    for who, start in invited ^ held:
        if who not in unsure:
            fault = "invited but not booked" if (who, start) in invited else "booked but not invited"
            yield f"{who} is {fault} for {start}"


def _leftovers(faults: int) -> Iterator[str]:
    """A fault may leave a reply in doubt, or a checkpoint for the hourly pruning. Nothing else may."""
    if (in_doubt := Outgoing.objects.filter(state="uncertain").count()) > faults:
        yield f"{in_doubt} replies are uncertain after {faults} faults"
    if stuck := Run.objects.filter(finished_at=None).count():
        yield f"{stuck} runs never ended"
    if (left := _checkpointed_runs()) > faults:
        yield f"{left} ended runs kept their checkpoints after {faults} faults"
    retention.prune_checkpoints()
    if left := _checkpointed_runs():
        yield f"{left} ended runs kept their checkpoints after pruning"


def _checkpointed_runs() -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(DISTINCT thread_id) FROM checkpoints")
        return int(cursor.fetchone()[0])
