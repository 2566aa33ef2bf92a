"""What the tools return. Times carry the shop's UTC offset."""

from typing import Literal
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field

ChangeKind = Literal["book", "move", "cancel"]


class FreeSlots(BaseModel):
    time_zone: str = Field(description="The shop's IANA time zone.")
    slots: list[AwareDatetime] = Field(description="Free starting times, earliest first.")
    more: bool = Field(description="Whether `limit` cut the list short.")


class Appointment(BaseModel):
    start: AwareDatetime
    end: AwareDatetime
    attendee: str
    name: str
    subject: str
    language: str
    invitation_uid: str = Field(description="Of the attendee's own invitation, if they asked with one.")


class MeetingResult(Appointment):
    meeting_id: int
    uid: UUID
    sequence: int
    status: str = Field(description="booked or cancelled")
    response: str = Field(description="The attendee's answer: NEEDS-ACTION, ACCEPTED, TENTATIVE or DECLINED.")
    confirmation_failed: bool


class ProposalResult(Appointment):
    change_id: int
    kind: ChangeKind
    state: str = Field(description="proposed (waiting for a person), approved, done or released (rejected)")
    meeting_id: int | None
    reference: str
    location: str
    held_until: AwareDatetime | None


class Agenda(BaseModel):
    time_zone: str
    meetings: list[MeetingResult]
    proposals: list[ProposalResult]


class Outcome(BaseModel):
    meeting: MeetingResult
    method: Literal["REQUEST", "CANCEL"]
    ics: str = Field(
        description="The iTIP message for the attendee. Mailroom sends it with the approved reply."
    )


class Recorded(BaseModel):
    found: bool


class Stock(BaseModel):
    sku: str
    name: str
    stock: int | None = Field(description="Units in stock; null is unknown, not zero.")


class StockResult(BaseModel):
    products: list[Stock] = Field(description="The product that fits, or the several that do.")


class Price(BaseModel):
    sku: str
    name: str
    unit_price: str = Field(description="A decimal number, like 1299.90.")
    total: str = Field(description="For the quantity asked.")


class PriceResult(BaseModel):
    currency: str
    quantity: int
    products: list[Price] = Field(description="The product that fits, or the several that do.")


class PassageResult(BaseModel):
    file: str
    heading: str
    text: str
    answers: bool = Field(description="False when the passage is only related to the question.")


class Passages(BaseModel):
    passages: list[PassageResult]
