"""What the scheduler tells the approver."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.translation import gettext_noop

from scheduling.errors import Reason

EFFECTS = {
    "book": gettext_noop("Books a meeting with %(who)s for %(when)s, and sends the invitation."),
    "move": gettext_noop(
        "Moves the meeting with %(who)s from %(old)s to %(when)s, and updates the invitation."
    ),
    "cancel": gettext_noop("Cancels the meeting with %(who)s of %(when)s, and withdraws the invitation."),
}
REFUSALS = {
    Reason.TAKEN: gettext_noop("%(when)s is taken."),
    Reason.CLOSED: gettext_noop("%(when)s is outside the hours for meetings."),
    Reason.PASSED: gettext_noop("%(when)s has passed."),
    Reason.TOO_SOON: gettext_noop("%(when)s is sooner than the minimum notice."),
    Reason.ALREADY_BOOKED: gettext_noop("This customer already has a meeting at %(when)s."),
    Reason.NOT_FOUND: gettext_noop("The meeting of %(when)s is no longer in the calendar."),
}
NO_LONGER_FREE = gettext_noop("%(when)s, which the draft offered, is no longer free.")
CHANGED_MEANWHILE = gettext_noop("The calendar changed after this draft was written. Check what it will do.")
UNREACHABLE = gettext_noop("The calendar could not be checked, so no time is offered or booked. %(cause)s")
NO_SLOTS = gettext_noop("The calendar has no free time that could be offered.")
NO_MEETING = gettext_noop("The mail speaks of a meeting that the calendar does not have for this address.")
ANOTHER_MEETING = gettext_noop("This customer also has a meeting on %(when)s, which stays as it is.")
UNSURE_DAY = gettext_noop("The mail could mean another day than %(day)s. Check it before you approve.")
CONTRADICTORY = gettext_noop("The mail names a date that does not exist, or that falls on another weekday.")
HOLIDAY = gettext_noop("The mail counts from a holiday. Check that the times offered respect it.")
ZONE_GUESSED = gettext_noop("The customer's time was taken to be UTC%(offset)s, from the mail's Date header.")
ZONE_ASSUMED = gettext_noop(
    "The customer seems to be in another time zone but named none; the shop's was used."
)
REPEATS = gettext_noop("The invitation repeats. Only its first time is considered.")


def when(moment: datetime, zone: str) -> str:
    """In figures, since a notice is stored before the language of its reader is known."""
    return f"{moment.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}"
