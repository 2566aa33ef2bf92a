"""Turns a case into a finding: a change that waits for approval, or times to offer."""

from datetime import UTC, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from django.utils import timezone

from agents.mcp.results import ProposalResult
from agents.notices import notice
from agents.scheduler import offers, remarks
from agents.scheduler.calendar import Calendar
from agents.scheduler.case import Case, Situation
from agents.scheduler.grammar.days import Days
from agents.scheduler.grammar.windows import Window
from agents.state import MeetingFinding, Notice
from scheduling.errors import CalendarError, Reason

SEARCHES = (timedelta(days=21), timedelta(days=90))
FURTHEST_AHEAD = timedelta(days=4 * 366)
NEEDS_NO_TIME = (
    Situation.ALREADY_BOOKED,
    Situation.WHICH_TO_MOVE,
    Situation.WHICH_TO_CANCEL,
    Situation.NO_MEETING,
)


def plan(case: Case, calendar: Calendar) -> MeetingFinding:
    if case.situation in NEEDS_NO_TIME:
        return finding(case, "none")
    if case.kind != "cancel" and case.requested is None:
        return offer(case, calendar)
    if case.requested and case.requested <= case.written:
        return after_refusal(case, case.requested, Reason.PASSED, calendar)
    if case.requested and case.requested > timezone.now() + FURTHEST_AHEAD:  # surely a slip of the pen
        return offer(case.having(wanted=[]), calendar)
    try:
        proposal = calendar.propose(case, case.requested)
    except CalendarError as error:
        if error.reason not in remarks.REFUSALS:
            raise
        return after_refusal(case, case.requested or case.meetings[0], error.reason, calendar)
    if proposal.state == "done" and case.kind != "cancel":
        return after_refusal(case, proposal.start, Reason.ALREADY_BOOKED, calendar)
    return proposed(case, proposal)


def proposed(case: Case, proposal: ProposalResult) -> MeetingFinding:
    situation = Situation(proposal.kind)
    if situation is Situation.BOOK and case.requested not in (None, proposal.start):
        situation = Situation.BOOK_OTHER
    values = {"who": proposal.attendee, "when": remarks.when(proposal.start, case.shop_zone)}
    if proposal.kind == "move":
        values["old"] = remarks.when(case.meetings[0], case.shop_zone)
    case = case.having(situation=situation, refused=None, location=proposal.location)
    effect = Notice(text=remarks.EFFECTS[proposal.kind], values=values, needs_person=False)
    return finding(case, proposal.kind, [proposal.start]) | {
        "change_id": proposal.change_id,
        "effect": effect,
    }


def after_refusal(case: Case, start: datetime, reason: Reason, calendar: Calendar) -> MeetingFinding:
    if reason == Reason.NOT_FOUND:
        return finding(
            case.having(situation=Situation.NO_MEETING, kind="book", meeting_id=None, meetings=[]), "none"
        )
    if reason == Reason.ALREADY_BOOKED:
        return finding(case.having(situation=Situation.ALREADY_BOOKED, meetings=[start]), "none")
    # The customer never heard of a time that the approver picked, so the reply must not speak of it.
    if start != case.requested:
        return offer(case.having(wanted=case.wanted or [window_at(start, case.shop_zone)]), calendar)
    return offer(case.having(refused=start, situation=Situation(reason)), calendar)


def offer(case: Case, calendar: Calendar) -> MeetingFinding:
    start = _search_from(case)
    named = [window.moment for window in case.wanted if window.moment]
    for reach in SEARCHES:
        end = start + reach
        slots = offers.choose(calendar.free_slots(case, start, end, named), case)
        later_wish = any(window.days.first and window.days.first >= end.date() for window in case.wanted)
        if len(slots) == offers.COUNT and not later_wish:
            break
    if not slots:
        unanswered = notice(remarks.NO_SLOTS, needs_person=True)
        return finding(case.having(situation=Situation.NO_SLOTS), "none", notices=[unanswered])
    if case.refused is None:
        as_asked = not case.wanted or any(window.fits(slot) for window in case.wanted for slot in slots)
        usual = Situation.OFFER_MOVE if case.kind == "move" else Situation.OFFER
        case = case.having(situation=usual if as_asked else Situation.NONE_THEN)
    return finding(case, "offer", slots)


def unreachable(case: Case, error: CalendarError) -> MeetingFinding:
    problem = notice(remarks.UNREACHABLE, needs_person=True, cause=error)
    return finding(case.having(situation=Situation.UNREACHABLE), "none", notices=[problem])


def finding(
    case: Case,
    intent: Literal["book", "move", "cancel", "offer", "none"],
    slots: list[datetime] | None = None,
    *,
    notices: list[Notice] | None = None,
) -> MeetingFinding:
    zone, notices = ZoneInfo(case.shop_zone), [*case.doubts, *(notices or [])]
    if case.situation is Situation.NO_MEETING:
        notices.append(notice(remarks.NO_MEETING, needs_person=True))
    return MeetingFinding(
        confident=not notices,
        notices=notices,
        intent=intent,
        requested_start=case.requested.astimezone(zone).isoformat() if case.requested else None,
        slots=[slot.astimezone(zone).isoformat() for slot in slots or []],
        change_id=None,
        effect=None,
        invitation=None,
        details=case.model_dump(mode="json"),
    )


def window_at(moment: datetime, zone: str) -> Window:
    local = moment.astimezone(ZoneInfo(zone))
    return Window(Days(local.date(), local.date()), zone, at=local.time())


def _search_from(case: Case) -> datetime:
    """Never before now, and never before the mail was written."""
    now = timezone.now()
    earliest = max(now, min(case.written.astimezone(UTC), now + FURTHEST_AHEAD))
    wishes = [
        datetime.combine(window.days.first, time(), window.tzinfo) if window.days.first else earliest
        for window in case.wanted
    ]
    first_wish = min(wishes, default=earliest).astimezone(UTC)
    return max(earliest, first_wish) if first_wish < now + FURTHEST_AHEAD else earliest
