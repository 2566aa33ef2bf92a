"""What the scheduler knows about one request. It travels in the finding's `details`."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, GetPydanticSchema

from agents.mcp.results import ChangeKind
from agents.scheduler.grammar.windows import Window
from agents.state import MeetingFinding, Notice

# Before Python 3.12, pydantic cannot look inside a typing.TypedDict.
Notices = Annotated[list[Notice], GetPydanticSchema(lambda _, schema_of: schema_of(list[dict[str, Any]]))]


class Situation(StrEnum):
    """Each has a sentence of the same name in replies/meeting.toml."""

    BOOK = "book"
    BOOK_OTHER = "book_other"  # the approver picked another time than was asked for
    MOVE = "move"
    CANCEL = "cancel"
    OFFER = "offer"
    OFFER_MOVE = "offer_move"
    NONE_THEN = "none_then"  # nothing is free in the stretch that was asked for
    TAKEN = "taken"
    CLOSED = "closed"
    PASSED = "passed"
    TOO_SOON = "too_soon"
    ALREADY_BOOKED = "already_booked"
    WHICH_TO_MOVE = "which_to_move"
    WHICH_TO_CANCEL = "which_to_cancel"
    NO_MEETING = "no_meeting"
    NO_SLOTS = "no_slots"
    UNREACHABLE = "unreachable"


class Case(BaseModel):
    reference: str  # by which the calendar knows the request, so that it holds one time for it at most
    attendee: str
    name: str
    subject: str
    language: str
    written: datetime
    shop_zone: str
    customers_zone: str | None = None
    kind: ChangeKind = "book"
    requested: datetime | None = None
    wanted: list[Window] = []
    ruled_out: list[Window] = []
    minutes: int | None = None
    invitation_uid: str = ""
    meeting_id: int | None = None  # the one to be moved or cancelled
    meetings: list[datetime] = []  # its start; or, when it is not clear which is meant, theirs all
    doubts: Notices = []

    situation: Situation = Situation.OFFER
    refused: datetime | None = None  # the time that the calendar turned down
    location: str = ""

    @classmethod
    def of(cls, finding: MeetingFinding) -> Self:
        return cls.model_validate(finding["details"])

    @property
    def writes_from_elsewhere(self) -> bool:
        """An offset of zero says nothing: many mail services write every date in UTC."""
        offset = self.written.utcoffset()
        return bool(offset) and offset != self.written.astimezone(ZoneInfo(self.shop_zone)).utcoffset()

    def having(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
