from django.db.models import F, Q

from scheduling.calendars.busy import take_snapshot
from scheduling.calendars.writing import write_pending
from scheduling.models import ExternalCalendar, Meeting


def sync_calendars() -> None:
    for calendar in ExternalCalendar.objects.filter(active=True):
        take_snapshot(calendar)
    write_pending()
    # What erasure left of a meeting is kept only until its copy is gone.
    Meeting.objects.filter(Q(written_sequence=None) | Q(written_sequence=F("sequence")), attendee="").delete()
