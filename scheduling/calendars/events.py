"""Reads iCalendar text, whoever wrote it."""

import codecs
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo

import icalendar
import recurring_ical_events
from django.utils.translation import gettext as _

from config.errors import MailroomError
from scheduling.periods import Period

# All-day and zoneless events have no fixed instant, so a search must reach past its own ends.
ANY_ZONE = timedelta(days=1)


def parse(content: bytes) -> list[icalendar.Component]:
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if utf16 else "utf-8-sig", "replace").strip()
    problem = MailroomError(_("This is not a whole iCalendar (ICS) file."))
    # A download cut short must not pass for a calendar with fewer events.
    if not text.upper().startswith("BEGIN:VCALENDAR") or "END:VCALENDAR" not in text[-200:].upper():
        raise problem
    try:
        return list(
            icalendar.Calendar.from_ical(text.replace("\r\n", "\n").replace("\r", "\n"), multiple=True)
        )
    except Exception as error:  # the parser raises many kinds on damaged text
        raise problem from error


def busy_events(content: bytes, within: Period, zone: tzinfo) -> list[tuple[str, Period]]:
    """The UID and period of each occurrence that takes up time. Zoneless times are read in `zone`."""
    calendars = parse(content)
    try:
        found = [event for calendar in calendars for event in _occurrences(calendar, within, zone)]
    except MailroomError:
        raise
    except Exception as error:  # one unreadable event may be the one that matters
        raise MailroomError(
            _("An event cannot be read: %(reason)s") % {"reason": str(error)[:200]}
        ) from error
    return [(uid, period) for uid, period in found if period.overlaps(within)]


def instant(value: date, zone: tzinfo) -> datetime:
    if not isinstance(value, datetime):
        return datetime.combine(value, time(), zone)
    return value if value.tzinfo else value.replace(tzinfo=zone)


def _occurrences(calendar: icalendar.Component, within: Period, zone: tzinfo) -> Iterator[tuple[str, Period]]:
    for series in calendar.walk("VEVENT"):
        if any(step in str(series.get("rrule", "")).upper() for step in ("SECONDLY", "MINUTELY")):
            raise MailroomError(_("An event repeats more often than every hour."))
    searched = within.widened(ANY_ZONE)
    for event in recurring_ical_events.of(calendar).between(searched.start, searched.end):
        if _takes_time(event):
            start, end = (instant(event[edge].dt, zone) for edge in ("DTSTART", "DTEND"))
            yield str(event.get("uid", "")), Period.between(start, end)


def _takes_time(event: icalendar.Component) -> bool:
    free = {"STATUS": "CANCELLED", "TRANSP": "TRANSPARENT", "X-MICROSOFT-CDO-BUSYSTATUS": "FREE"}
    return not any(str(event.get(key, "")).upper() == value for key, value in free.items())
