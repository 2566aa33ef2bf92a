"""An attendee's answer to an invitation."""

from uuid import UUID

from scheduling.models import Meeting


def record_response(*, uid: UUID, attendee: str, sequence: int | None, response: Meeting.Response) -> bool:
    """False if the meeting is not this attendee's. An answer to a time since moved changes nothing.

    A refusal is shown, but leaves the time booked: only a person's approval cancels a meeting.
    """
    theirs = Meeting.objects.filter(uid=uid, attendee=attendee.lower())
    current = theirs if sequence is None else theirs.filter(sequence__lte=sequence)
    current.update(response=response)
    return theirs.exists()
