"""The life of a calendar change: proposed, approved by a person, then carried out or released."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from config.queries import prepared
from config.saving import save
from scheduling import availability
from scheduling.calendars.busy import busy_times
from scheduling.calendars.writing import write_meeting
from scheduling.errors import CalendarError, Reason
from scheduling.models import CalendarChange, Meeting
from scheduling.periods import Period
from scheduling.timetable import Timetable

Kind = CalendarChange.Kind
State = CalendarChange.State


@dataclass(frozen=True, kw_only=True)
class Proposal:
    kind: Kind
    attendee: str
    language: str
    start: datetime | None = None
    minutes: int | None = None
    meeting_id: int | None = None
    name: str = ""
    subject: str = ""
    their_uid: str = ""


def propose(proposal: Proposal, *, reference: str | None) -> CalendarChange:
    """Record a change and hold its time. Proposing it again checks it again and renews the hold.

    `reference` names the request being answered, whose earlier proposal this one replaces. With
    none, the proposal is an outside client's and must be given a place in the approval queue.
    """
    timetable = Timetable()
    change = _drafted(proposal, timetable)
    if (earlier := _same_as(change, reference)) and earlier.state == State.DONE:
        return earlier
    elsewhere = _check_against_others(change, timetable, with_notice=earlier is None)
    with _calendar_locked():
        change = _same_as(change, reference) or change
        if change.state == State.DONE:
            return change
        _check_against_ours(change, timetable, elsewhere)
        change.held_until = None if change.kind == Kind.CANCEL else timezone.now() + timetable.hold
        if change.pk:
            save(change, "held_until")
        else:
            change.reference, change.outside = reference or f"outside:{uuid.uuid4()}", reference is None
            withdraw(change.reference)
            save(change)
    return change


def approve(change_id: int) -> None:
    """Only the claim of a person's decision calls this. No MCP tool does."""
    CalendarChange.objects.filter(pk=change_id, state=State.PROPOSED).update(state=State.APPROVED)


def withdraw_approval(change_id: int) -> None:
    CalendarChange.objects.filter(pk=change_id, state=State.APPROVED).update(state=State.PROPOSED)


def release(change_id: int) -> None:
    """Free the time of a change that was rejected or superseded."""
    CalendarChange.objects.waiting().filter(pk=change_id).update(state=State.RELEASED)


def withdraw(reference: str) -> bool:
    """Free whatever time is held for a request."""
    return bool(CalendarChange.objects.waiting().filter(reference=reference).update(state=State.RELEASED))


def outside_proposals() -> list[int]:
    waiting = CalendarChange.objects.waiting().filter(outside=True)
    return list(waiting.order_by("pk").values_list("pk", flat=True))


def note_confirmation(change_id: int, *, failed: bool) -> None:
    Meeting.objects.filter(changes=change_id, changes__state=State.DONE).update(confirmation_failed=failed)


def carry_out(change_id: int, kind: Kind) -> Meeting:
    """Make an approved change. Doing so again returns the same meeting and changes nothing."""
    timetable = Timetable()
    change = _approved(change_id, kind)
    if change.state != State.DONE:
        elsewhere = _check_against_others(change, timetable, with_notice=False)
        with _calendar_locked():
            change = _approved(change_id, kind, lock=True)
            if change.state != State.DONE:
                _check_against_ours(change, timetable, elsewhere)
                change.meeting, change.state = _apply(change), State.DONE
                change.save(update_fields=["meeting", "state"])
    meeting = Meeting.objects.get(changes=change)
    write_meeting(meeting)
    return meeting


@contextmanager
def _calendar_locked() -> Iterator[None]:
    """One change at a time. The exclusion constraint stops overlaps, but knows no holds or buffers."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended('mailroom.calendar', 0))")
        yield


def _drafted(proposal: Proposal, timetable: Timetable) -> CalendarChange:
    attendee, meeting, start, length = proposal.attendee.lower(), None, proposal.start, timetable.length
    if proposal.kind != Kind.BOOK:
        if proposal.meeting_id is None:
            raise CalendarError(Reason.INVALID, f"To {proposal.kind} a meeting, give its meeting_id.")
        meeting = Meeting.objects.filter(pk=proposal.meeting_id, attendee=attendee).first()
        if meeting is None:
            raise CalendarError(Reason.NOT_FOUND, f"{attendee} has no meeting {proposal.meeting_id}.")
        length = meeting.end - meeting.start
        if proposal.kind == Kind.CANCEL:
            start = meeting.start
    if start is None:
        raise CalendarError(Reason.INVALID, f"To {proposal.kind} a meeting, give its start.")
    period = Period.lasting(start, timedelta(minutes=proposal.minutes) if proposal.minutes else length)
    return CalendarChange(
        kind=proposal.kind,
        meeting=meeting,
        start=period.start,
        end=period.end,
        attendee=attendee,
        name=proposal.name or (meeting.name if meeting else ""),
        subject=meeting.subject if meeting else proposal.subject,
        language=proposal.language,
        their_uid=proposal.their_uid or (meeting.their_uid if meeting else ""),
    )


def _same_as(change: CalendarChange, reference: str | None) -> CalendarChange | None:
    """An earlier proposal of this very change that still waits, or whose effect still stands."""
    alike = [
        earlier
        for earlier in _unreleased(str(change.kind), change.attendee, change.start)
        if (earlier.reference == reference if reference else earlier.outside)
        and change.meeting_id in (None, earlier.meeting_id)
    ]
    waiting = (earlier for earlier in alike if earlier.state != State.DONE)
    return next(chain(waiting, filter(_still_stands, alike)), None)


@prepared
def _unreleased(kind: str, attendee: str, start: datetime) -> QuerySet[CalendarChange]:
    alike = CalendarChange.objects.filter(kind=kind, attendee=attendee, start=start)
    return alike.exclude(state=State.RELEASED).order_by("pk")


def _still_stands(done: CalendarChange) -> bool:
    status = Meeting.Status.CANCELLED if done.kind == Kind.CANCEL else Meeting.Status.BOOKED
    return done.meeting is not None and (done.meeting.start, done.meeting.status) == (done.start, status)


def _approved(change_id: int, kind: Kind, *, lock: bool = False) -> CalendarChange:
    rows = CalendarChange.objects.select_for_update() if lock else CalendarChange.objects.all()
    change = rows.filter(pk=change_id).first()
    if change is None:
        raise CalendarError(Reason.NOT_FOUND, f"There is no change {change_id}.")
    if change.kind != kind:
        raise CalendarError(
            Reason.INVALID, f"Change {change_id} is to {change.kind} a meeting, not {kind} one."
        )
    if change.state == State.RELEASED:
        raise CalendarError(Reason.NOT_APPROVED, f"Change {change_id} was rejected or replaced.")
    if change.state == State.PROPOSED:
        raise CalendarError(
            Reason.NOT_APPROVED,
            f"Change {change_id} has not been approved. A person must approve it in Mailroom's queue.",
        )
    return change


def _check_against_others(change: CalendarChange, timetable: Timetable, *, with_notice: bool) -> list[Period]:
    """What needs no lock: the opening hours, and reading the connected calendars."""
    if change.kind == Kind.CANCEL:
        return []
    period = Period(change.start, change.end)
    availability.check_open(period, timetable, with_notice=with_notice)
    return busy_times(period.widened(timetable.buffer), ignored_uid=change.their_uid)


def _check_against_ours(change: CalendarChange, timetable: Timetable, elsewhere: list[Period]) -> None:
    if change.meeting_id and Meeting.objects.filter(pk=change.meeting_id, status=Meeting.Status.CANCELLED):
        raise CalendarError(Reason.NOT_FOUND, f"Meeting {change.meeting_id} has been cancelled.")
    if change.kind != Kind.CANCEL:
        period = Period(change.start, change.end)
        availability.check_untaken(
            period, timetable, elsewhere, attendee=change.attendee, moving=change.meeting_id
        )


def _apply(change: CalendarChange) -> Meeting:
    if change.meeting_id is None:
        meeting = Meeting(attendee=change.attendee, name=change.name, subject=change.subject)
    else:
        meeting = Meeting.objects.select_for_update().get(pk=change.meeting_id)
        meeting.sequence += 1
    if change.kind == Kind.CANCEL:
        meeting.status = Meeting.Status.CANCELLED
    else:
        meeting.start, meeting.end, meeting.response = change.start, change.end, Meeting.Response.NONE
    meeting.language, meeting.their_uid = change.language, change.their_uid
    meeting.confirmation_failed, meeting.updated_at = False, timezone.now()
    meeting.save()
    return meeting
