"""Busy times from the connected calendars. They are read afresh for every offer and booking."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from config.errors import MailroomError
from config.queries import prepared
from knowledge.models import Shop
from scheduling.calendars import remote
from scheduling.errors import CalendarError, Reason
from scheduling.models import CalendarChange, ExternalCalendar, Meeting
from scheduling.periods import Period

SHOWN_BEFORE, SHOWN_AFTER = timedelta(weeks=1), timedelta(weeks=13)


def busy_times(within: Period, *, ignored_uid: str = "") -> list[Period]:
    """Raises when a calendar cannot be read, so that it is never taken for free."""
    return [period for calendar in _connected() for period in _read_and_note(calendar, within, ignored_uid)]


@prepared
def _connected() -> QuerySet[ExternalCalendar]:
    return ExternalCalendar.objects.filter(active=True)


def read(calendar: ExternalCalendar, within: Period, *, ignored_uid: str = "") -> list[Period]:
    from scheduling.calendars import events  # icalendar stays out of the web process until it is needed

    zone = Shop.current().zone
    downloads = remote.download(calendar, within.widened(events.ANY_ZONE))
    found = [event for content in downloads for event in events.busy_events(content, within, zone)]
    ours = _our_uids() | {ignored_uid}
    return sorted(period for uid, period in found if not uid or uid not in ours)


def take_snapshot(calendar: ExternalCalendar) -> None:
    """Keep the coming weeks for the week view, which must not wait for other servers."""
    now = timezone.now()
    with suppress(CalendarError):  # noted on the row
        periods = _read_and_note(calendar, Period(now - SHOWN_BEFORE, now + SHOWN_AFTER), "")
        busy = [[period.start.isoformat(), period.end.isoformat()] for period in periods]
        ExternalCalendar.objects.filter(pk=calendar.pk).update(busy=busy)


def _read_and_note(calendar: ExternalCalendar, within: Period, ignored_uid: str) -> list[Period]:
    row = ExternalCalendar.objects.filter(pk=calendar.pk)
    try:
        periods = read(calendar, within, ignored_uid=ignored_uid)
    except MailroomError as error:
        row.update(error=str(error))
        text = _("The calendar “%(name)s” cannot be read. %(cause)s") % {"name": calendar, "cause": error}
        raise CalendarError(Reason.UNREACHABLE, text) from error
    row.update(error="", read_at=timezone.now())
    return periods


def _our_uids() -> set[str]:
    """Copies of our meetings, and the invitations that asked for them: mail services add those unasked."""
    theirs = CalendarChange.objects.exclude(their_uid="").exclude(state=CalendarChange.State.RELEASED)
    return {
        *map(str, Meeting.objects.values_list("uid", flat=True)),
        *theirs.values_list("their_uid", flat=True),
    }
