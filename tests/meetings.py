"""Times for tests of the calendar: always ahead of the real clock, in a zone without clock changes."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from scheduling import changes
from scheduling.changes import Kind, Proposal

ZONE = ZoneInfo("America/Sao_Paulo")
MON, TUE, WED, THU, FRI, SAT = range(6)
_today = timezone.localdate(timezone=ZONE)
MONDAY = _today + timedelta(days=21 - _today.weekday())
ANA, BEN = "ana@example.org", "ben@example.org"


def at(weekday, hour, minute=0):
    return datetime.combine(MONDAY + timedelta(days=weekday), time(hour, minute), ZONE)


# The Friday before: to its writer, `at(TUE, 15)` is "Tuesday at 3" and lies in "next week".
WRITTEN = at(FRI - 7, 10)


def propose(start, attendee=ANA, *, kind=Kind.BOOK, reference=None, **details):
    proposal = Proposal(kind=kind, attendee=attendee, language="en", start=start, **details)
    return changes.propose(proposal, reference=reference or f"{attendee}:{kind}:{start}")


def carry_out(change):
    changes.approve(change.pk)
    return changes.carry_out(change.pk, change.kind)


def book(start, attendee=ANA, **details):
    return carry_out(propose(start, attendee, **details))


def calendar_file(*events, method=""):
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Tests//EN",
        *([f"METHOD:{method}"] if method else []),
    ]
    for event in events:
        lines += ["BEGIN:VEVENT", "DTSTAMP:20260101T000000Z", *event, "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def event(uid, start, *more, minutes=60):
    edges = {"DTSTART": start, "DTEND": start + timedelta(minutes=minutes)}
    return [
        f"UID:{uid}",
        *(f"{key};TZID={t.tzinfo.key}:{t:%Y%m%dT%H%M%S}" for key, t in edges.items()),
        *more,
    ]
