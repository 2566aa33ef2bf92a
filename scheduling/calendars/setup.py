"""Connecting a calendar, or changing one."""

from collections.abc import Iterable

from scheduling.calendars import busy, writing
from scheduling.models import ExternalCalendar


def save_settings(calendar: ExternalCalendar, changed: Iterable[str]) -> None:
    calendar.save()
    if calendar.receives_meetings and {"url", "receives_meetings"}.intersection(changed):
        writing.write_all_again()
    if calendar.active:
        busy.take_snapshot(calendar)
