"""The calendar's tools. Their docstrings are what a client's model reads."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, cast
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.signing import BadSignature
from django.core.validators import validate_email
from django.utils import timezone
from mcp.server.mcpserver import Context
from pydantic import Field

from agents.mcp import credentials, results
from knowledge import languages
from knowledge.models import Shop
from knowledge.text import storable
from scheduling import agenda, availability, changes, itip, responses
from scheduling.errors import CalendarError, Reason
from scheduling.models import Calendar, CalendarChange, Meeting
from scheduling.models.hours import LONGEST_MINUTES, SHORTEST_MINUTES
from scheduling.periods import YEARS

FOR_EVER = datetime(YEARS.stop, 1, 1, tzinfo=UTC)

Moment = Annotated[
    str, Field(description="ISO 8601, like 2027-03-09T15:00:00-03:00. With no offset, in the shop's zone.")
]
Id = Annotated[int, Field(ge=1, lt=2**63)]
ChangeId = Annotated[Id, Field(description="As returned by propose_meeting.")]
Minutes = Annotated[int, Field(ge=SHORTEST_MINUTES, le=LONGEST_MINUTES, description="Default: the shop's.")]
Address = Annotated[str, Field(max_length=320, description="The customer's e-mail address.")]
Uid = Annotated[
    str, Field(max_length=255, description="Of the customer's own invitation, which is not busy.")
]
Text = Annotated[str, Field(max_length=200)]


def find_free_slots(
    start: Moment | None = None,
    end: Moment | None = None,
    limit: Annotated[int, Field(ge=1, le=10_000)] = 20,
    minutes: Minutes | None = None,
    attendee: Address = "",
    meeting_id: Id | None = None,
    also: Annotated[list[Moment] | None, Field(max_length=50)] = None,
    invitation_uid: Uid = "",
) -> results.FreeSlots:
    """List the times at which a meeting could start, by default over the next two weeks.

    Times held for `attendee`, and the time of `meeting_id` (a meeting to be moved), count as free.
    Times come in steps; name in `also` any others to be checked. Fails if a connected calendar is down.
    """
    slots = availability.free_slots(
        _moment(start) if start else None,
        _moment(end) if end else None,
        attendee=_one_line(attendee),
        moving=meeting_id,
        minutes=minutes,
        also=[_moment(text) for text in also or []],
        their_uid=invitation_uid,
    )
    return results.FreeSlots(time_zone=Shop.current().timezone, slots=slots[:limit], more=len(slots) > limit)


def list_meetings(
    start: Moment | None = None,
    end: Moment | None = None,
    attendee: Address = "",
    change_id: ChangeId | None = None,
) -> results.Agenda:
    """List booked meetings from `start` (by default, now), and the proposals that wait for approval.

    With `change_id`, give only that proposal, whatever became of it, and its meeting.
    """
    shop = Shop.current()
    since, until = _moment(start) if start else timezone.now(), _moment(end) if end else FOR_EVER
    if change_id:
        proposals = list(CalendarChange.objects.filter(pk=change_id))
        meetings = list(Meeting.objects.filter(changes=change_id))
        if not proposals:
            raise CalendarError(Reason.NOT_FOUND, f"There is no change {change_id}.")
    else:
        whose = _one_line(attendee).lower() or agenda.EVERYONE
        proposals, meetings = agenda.proposals(whose), agenda.meetings(whose, since, until)
    location = Calendar.current().location
    return results.Agenda(
        time_zone=shop.timezone,
        meetings=[_meeting_result(meeting, shop) for meeting in meetings],
        proposals=[_proposal_result(change, shop, location) for change in proposals],
    )


def propose_meeting(
    context: Context,
    attendee: Address,
    start: Moment | None = None,
    kind: results.ChangeKind = "book",
    meeting_id: Id | None = None,
    name: Text = "",
    subject: Text = "",
    language: Annotated[str, Field(description=f"Of the confirmation: {', '.join(languages.CODES)}.")] = "",
    minutes: Minutes | None = None,
    invitation_uid: Uid = "",
) -> results.ProposalResult:
    """Propose to book a meeting at `start`, to move `meeting_id` to `start`, or to cancel `meeting_id`.

    Nothing is booked or sent. The time is held, and the proposal goes to Mailroom's approval queue.
    Once a person approves it there, Mailroom carries it out and writes to the attendee.
    """
    shop = Shop.current()
    if language and language not in languages.CODES:
        raise CalendarError(Reason.INVALID, f"The language must be one of {', '.join(languages.CODES)}.")
    proposal = changes.Proposal(
        kind=CalendarChange.Kind(kind),
        attendee=_address(attendee),
        language=language or shop.language,
        start=_moment(start) if start else None,
        minutes=minutes,
        meeting_id=meeting_id,
        name=_one_line(name),
        subject=_one_line(subject),
        their_uid=storable(invitation_uid),
    )
    change = changes.propose(proposal, reference=_reference(context))
    return _proposal_result(change, shop, Calendar.current().location)


def book_meeting(change_id: ChangeId) -> results.Outcome:
    """Carry out a proposal to book. Refused until a person has approved it in Mailroom."""
    return _carry_out(change_id, CalendarChange.Kind.BOOK)


def reschedule_meeting(change_id: ChangeId) -> results.Outcome:
    """Carry out a proposal to move a meeting. Refused until a person has approved it in Mailroom."""
    return _carry_out(change_id, CalendarChange.Kind.MOVE)


def cancel_meeting(change_id: ChangeId) -> results.Outcome:
    """Carry out a proposal to cancel a meeting. Refused until a person has approved it in Mailroom."""
    return _carry_out(change_id, CalendarChange.Kind.CANCEL)


def release_hold(context: Context) -> results.Recorded:
    """For Mailroom's workers: free the time that is held for the mail being answered."""
    return results.Recorded(found=changes.withdraw(_workers_reference(context)))


def record_response(
    context: Context,
    uid: UUID,
    attendee: Address,
    response: Literal["ACCEPTED", "TENTATIVE", "DECLINED"],
    sequence: int | None = None,
) -> results.Recorded:
    """For Mailroom's workers: note an attendee's answer to an invitation."""
    _workers_reference(context)
    answer = Meeting.Response(response)
    found = responses.record_response(uid=uid, attendee=attendee, sequence=sequence, response=answer)
    return results.Recorded(found=found)


def _carry_out(change_id: int, kind: CalendarChange.Kind) -> results.Outcome:
    meeting = changes.carry_out(change_id, kind)
    return results.Outcome(
        meeting=_meeting_result(meeting, Shop.current()),
        method=itip.method(meeting),
        ics=itip.invitation(meeting),
    )


def _reference(context: Context) -> str | None:
    ticket = (context.request_context.meta or {}).get(credentials.TICKET_KEY)
    try:
        return None if ticket is None else credentials.reference_in(ticket)
    except BadSignature:
        raise CalendarError(
            Reason.INVALID, "The ticket was not signed with this shop's secret key."
        ) from None


def _workers_reference(context: Context) -> str:
    if (reference := _reference(context)) is None:
        raise CalendarError(Reason.NOT_APPROVED, "Only Mailroom's own workers may use this tool.")
    return reference


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    if moment is None or moment.year not in YEARS:
        raise CalendarError(
            Reason.INVALID, f"{text[:60]!r} is not a time. Write it like 2027-03-09T15:00:00-03:00."
        )
    if moment.tzinfo:
        return moment.astimezone(UTC)
    zone = Shop.current().zone
    instant = moment.replace(tzinfo=zone).astimezone(UTC)
    if instant.astimezone(zone).replace(tzinfo=None) != moment:
        raise CalendarError(Reason.INVALID, f"{text} does not exist in {zone.key}: the clocks go forward.")
    return instant


def _address(text: str) -> str:
    try:
        validate_email(text.strip())
    except ValidationError:
        raise CalendarError(Reason.INVALID, f"{text!r} is not an e-mail address.") from None
    return text.strip()


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(storable(text).split())))


def _appointment(row: Meeting | CalendarChange, shop: Shop) -> dict[str, Any]:
    return {
        "start": row.start.astimezone(shop.zone),
        "end": row.end.astimezone(shop.zone),
        "attendee": row.attendee,
        "name": row.name,
        "subject": row.subject,
        "language": row.language,
        "invitation_uid": row.their_uid,
    }


def _meeting_result(meeting: Meeting, shop: Shop) -> results.MeetingResult:
    return results.MeetingResult(
        **_appointment(meeting, shop),
        meeting_id=meeting.pk,
        uid=meeting.uid,
        sequence=meeting.sequence,
        status=meeting.status,
        response=meeting.response,
        confirmation_failed=meeting.confirmation_failed,
    )


def _proposal_result(change: CalendarChange, shop: Shop, location: str) -> results.ProposalResult:
    return results.ProposalResult(
        **_appointment(change, shop),
        change_id=change.pk,
        kind=cast(results.ChangeKind, str(change.kind)),
        state=change.state,
        meeting_id=change.meeting_id,
        reference=change.reference,
        location=location,
        held_until=change.held_until and change.held_until.astimezone(shop.zone),
    )
