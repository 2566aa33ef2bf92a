"""A calendar part in a customer's mail: an invitation, a counter-proposal, a cancellation or an answer."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

import icalendar

from config.errors import MailroomError
from knowledge.text import storable
from scheduling.calendars import events
from scheduling.periods import YEARS, Period


@dataclass(frozen=True)
class Incoming:
    method: str
    uid: str
    sequence: int | None
    start: datetime | None  # None for an all-day event
    zone: str | None  # the IANA zone in which the sender wrote it
    minutes: int | None
    repeats: bool
    answers: dict[str, str]  # attendee's address -> PARTSTAT


def read(ics: str, zone: tzinfo) -> Incoming | None:
    """None when there is no event that can be read. Zoneless times are in `zone`."""
    try:
        calendar = events.parse(storable(ics).encode())[0]
        event = calendar.walk("VEVENT")[0]
        start, minutes = _timing(event, zone)
        return Incoming(
            method=str(calendar.get("method", "REQUEST")).upper(),
            uid=str(event.get("uid", ""))[:255],
            sequence=int(event.decoded("sequence")) if "sequence" in event else None,
            start=start,
            zone=_zone_of(start),
            minutes=minutes,
            repeats="rrule" in event,
            answers=_answers(event),
        )
    except (MailroomError, IndexError, ValueError, TypeError, AttributeError, OverflowError):
        return None


def _timing(event: icalendar.Component, zone: tzinfo) -> tuple[datetime | None, int | None]:
    begins, ends, length = (event.decoded(key, None) for key in ("dtstart", "dtend", "duration"))
    if not isinstance(begins, datetime) or begins.year not in YEARS:
        return None, None
    start = events.instant(begins, zone)
    if isinstance(ends, datetime):
        length = Period.between(start, events.instant(ends, zone)).length
    return start, length // timedelta(minutes=1) if isinstance(length, timedelta) else None


def _zone_of(start: datetime | None) -> str | None:
    key = start.tzinfo.key if start and isinstance(start.tzinfo, ZoneInfo) else None
    return key if key and "/" in key else None


def _answers(event: icalendar.Component) -> dict[str, str]:
    attendees = event.get("attendee", [])
    return {
        str(attendee).lower().removeprefix("mailto:"): str(attendee.params.get("PARTSTAT", "")).upper()
        for attendee in (attendees if isinstance(attendees, list) else [attendees])
    }
