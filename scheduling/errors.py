from enum import StrEnum

from config.errors import MailroomError


class Reason(StrEnum):
    PASSED = "passed"
    TOO_SOON = "too_soon"
    CLOSED = "closed"
    TAKEN = "taken"
    ALREADY_BOOKED = "already_booked"  # by the same attendee, at that very time
    UNREACHABLE = "unreachable"
    NOT_FOUND = "not_found"
    NOT_APPROVED = "not_approved"
    INVALID = "invalid"


class CalendarError(MailroomError):
    """The calendar refuses. The message is for people and the reason for programs."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason
