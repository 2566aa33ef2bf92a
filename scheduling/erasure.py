"""What the calendar knows about one person, and forgetting it."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Q

from scheduling.models import CalendarChange, Meeting


def export(address: str) -> list[dict[str, object]]:
    meetings = Meeting.objects.filter(attendee=address.lower())
    return [dict(row) for row in meetings.values("start", "end", "name", "subject", "status", "response")]


@transaction.atomic
def erase(address: str, *, change_ids: Sequence[int] = ()) -> int:
    """Forget a person's meetings and proposals, and count the meetings. Nobody is written to.

    `change_ids` are proposals that they made under another address.
    A meeting with a copy in CalDAV stays as a nameless cancellation until the next sync removes both.
    """
    CalendarChange.objects.filter(Q(attendee=address.lower()) | Q(pk__in=change_ids)).delete()
    meetings = Meeting.objects.filter(attendee=address.lower())
    deleted, _by_model = meetings.filter(written_sequence=None).delete()
    return deleted + meetings.update(
        attendee="",
        name="",
        subject="",
        their_uid="",
        status=Meeting.Status.CANCELLED,
        sequence=F("sequence") + 1,
    )
