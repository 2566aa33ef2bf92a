"""Keeps a copy of each meeting in the shop's CalDAV calendar."""

import logging

from django.db.models import F
from django.utils import timezone

from config.errors import MailroomError
from scheduling.calendars import remote
from scheduling.models import ExternalCalendar, Meeting

logger = logging.getLogger(__name__)


def write_meeting(meeting: Meeting) -> None:
    """A failure does not undo the booking: it is shown, and `write_pending` tries again."""
    from scheduling import itip  # icalendar stays out of the web process until it is needed

    calendar = ExternalCalendar.objects.filter(active=True, receives_meetings=True).first()
    if calendar is None or meeting.written_sequence == meeting.sequence:
        return
    try:
        if meeting.status == Meeting.Status.CANCELLED:
            remote.delete(calendar, f"{meeting.uid}.ics")
        else:
            remote.put(calendar, f"{meeting.uid}.ics", itip.shop_copy([meeting]))
    except MailroomError as error:
        logger.warning("Meeting %s could not be written to CalDAV: %s", meeting.pk, error)
        ExternalCalendar.objects.filter(pk=calendar.pk).update(error=str(error))
    else:
        Meeting.objects.filter(pk=meeting.pk).update(written_sequence=meeting.sequence)


def write_all_again() -> None:
    """Another calendar now receives the meetings. The next sync copies those still to come."""
    Meeting.objects.filter(status=Meeting.Status.BOOKED, end__gt=timezone.now()).update(written_sequence=None)


def write_pending() -> None:
    behind = Meeting.objects.exclude(written_sequence=F("sequence"))
    # A meeting that is over and was never copied is not worth copying now.
    for meeting in behind.exclude(written_sequence=None, end__lt=timezone.now()):
        write_meeting(meeting)
