"""What the graph asks of the scheduler."""

from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.notices import notice
from agents.scheduler import planning, remarks
from agents.scheduler.calendar import Calendar
from agents.scheduler.case import Case, Situation
from agents.scheduler.understanding import reference_of, understand
from agents.state import Invitation, Mail, MeetingFinding, Notice, Reading, Revision
from agents.trace import Trace
from config.errors import MailroomError
from knowledge.models import Shop
from knowledge.wording import Phrases
from scheduling import incoming
from scheduling.errors import CalendarError, Reason

ANSWERS = ("ACCEPTED", "TENTATIVE", "DECLINED")


def investigate(mail: Mail, reading: Reading, trace: Trace) -> MeetingFinding:
    """Holds a definite free time for approval, or else finds times to offer. Safe to repeat."""
    calendar = Calendar(reference_of(mail), trace)
    agenda = calendar.agenda(attendee=mail["correspondent"])
    theirs = [meeting for meeting in agenda.meetings if meeting.attendee == mail["correspondent"].lower()]
    with trace.step("read_request") as step:
        case = understand(mail, reading, agenda.time_zone, theirs)
        asked = remarks.when(case.requested, case.shop_zone) if case.requested else "no definite time"
        step["result"] = f"{case.kind}: {asked}"
    finding = _planned(case, calendar)
    left_over = any(proposal.reference == case.reference for proposal in agenda.proposals)
    if left_over and finding["change_id"] is None:
        calendar.release_hold()
    return finding


def refresh(finding: MeetingFinding, trace: Trace) -> tuple[MeetingFinding, list[Notice]]:
    """The finding as it stands now, and what has changed that makes its text untrue."""
    case = Case.of(finding)
    calendar, slots = Calendar(case.reference, trace), [*map(datetime.fromisoformat, finding["slots"])]
    if finding["change_id"] is not None:
        return _change_rechecked(finding, case, slots[0], calendar)
    if finding["intent"] == "offer":
        free = calendar.free_slots(case, slots[0], slots[-1] + timedelta(minutes=1), also=slots)
        if gone := [slot for slot in slots if slot not in free]:
            changes = [
                notice(remarks.NO_LONGER_FREE, when=remarks.when(slot, case.shop_zone)) for slot in gone
            ]
            return planning.offer(case, calendar), changes
    return finding, []


def revise(finding: MeetingFinding, revision: Revision, trace: Trace) -> MeetingFinding:
    """The approver picked a time: it is held in place of any other, and approving books it."""
    case = Case.of(finding)
    start = _picked(revision["start"], case.shop_zone)
    if case.situation in (Situation.WHICH_TO_MOVE, Situation.WHICH_TO_CANCEL):
        raise MailroomError(_("The customer has several meetings, and it is not clear which one to change."))
    calendar = Calendar(case.reference, trace)
    # A reply that came back from the outbox has already booked its time.
    if finding["change_id"] and (booked := calendar.agenda(change_id=finding["change_id"]).meetings):
        case = case.having(meeting_id=booked[0].meeting_id, meetings=[booked[0].start])
    case = case.having(kind="book" if case.meeting_id is None else "move", doubts=[])
    return planning.proposed(case, calendar.propose(case, start))


def book(finding: MeetingFinding, trace: Trace) -> tuple[MeetingFinding, list[Notice]]:
    """Carries out the approved change. Notices mean that it could not be, and the finding says what now."""
    case = Case.of(finding)
    calendar = Calendar(case.reference, trace)
    assert finding["change_id"] is not None
    try:
        outcome = calendar.carry_out(case.kind, finding["change_id"])
    except CalendarError as error:
        return _refused(case, datetime.fromisoformat(finding["slots"][0]), error, calendar)
    return finding | {"invitation": Invitation(method=outcome.method, ics=outcome.ics)}, []


def for_proposal(change_id: int) -> tuple[Mail, str, MeetingFinding]:
    """An outside client's proposal, as a stand-in mail, its language and the finding to be approved."""
    agenda = Calendar(f"proposal:{change_id}", Trace("scheduler")).agenda(change_id=change_id)
    [proposal] = agenda.proposals
    case = Case(
        **proposal.model_dump(include=set(Case.model_fields)),
        written=timezone.now().astimezone(ZoneInfo(agenda.time_zone)),
        shop_zone=agenda.time_zone,
        minutes=(proposal.end - proposal.start) // timedelta(minutes=1),
        meetings=[meeting.start for meeting in agenda.meetings],
    )
    mail = Mail(
        id=None,
        correspondent=proposal.attendee,
        sender_name=proposal.name,
        subject=proposal.subject or Phrases(case.language)("meeting.title", name=Shop.current().name),
        text="",
        date=case.written.isoformat(),
        machine=None,
        attachments=[],
        calendar="",
        history=[],
    )
    return mail, case.language, planning.proposed(case, proposal)


def note_reply(mail: Mail, trace: Trace) -> bool:
    """Whether the mail's calendar part answers one of our invitations. The answer is then recorded."""
    reply = incoming.read(mail["calendar"], Shop.current().zone)
    answer = reply and reply.answers.get(mail["correspondent"].lower())
    if reply is None or reply.method != "REPLY" or answer not in ANSWERS:
        return False
    try:
        uid = UUID(reply.uid)
    except ValueError:
        return False
    return Calendar(reference_of(mail), trace).record_response(
        uid=uid, attendee=mail["correspondent"], sequence=reply.sequence, response=answer
    )


def _planned(case: Case, calendar: Calendar) -> MeetingFinding:
    try:
        return planning.plan(case, calendar)
    except CalendarError as error:
        if error.reason != Reason.UNREACHABLE:
            raise
        return planning.unreachable(case, error)


def _change_rechecked(
    finding: MeetingFinding, case: Case, start: datetime, calendar: Calendar
) -> tuple[MeetingFinding, list[Notice]]:
    try:
        proposal = calendar.propose(case, start)
    except CalendarError as error:
        return _refused(case, start, error, calendar)
    if case.kind != "cancel" and start <= timezone.now():  # booked, but the reply never left
        return _refused(case, start, CalendarError(Reason.PASSED, "The time has passed."), calendar)
    if proposal.change_id == finding["change_id"]:
        return finding, []
    # What was approved is no longer what would be done: the meeting was moved meanwhile, say.
    renewed = planning.proposed(case, proposal)
    return renewed, [notice(remarks.CHANGED_MEANWHILE)]


def _refused(
    case: Case, start: datetime, error: CalendarError, calendar: Calendar
) -> tuple[MeetingFinding, list[Notice]]:
    if error.reason not in remarks.REFUSALS:
        raise error
    named = case.meetings[0] if error.reason == Reason.NOT_FOUND and case.meetings else start
    why = notice(remarks.REFUSALS[error.reason], when=remarks.when(named, case.shop_zone))
    calendar.release_hold()
    return planning.after_refusal(case, start, error.reason, calendar), [why]


def _picked(text: str, shop_zone: str) -> datetime:
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        raise MailroomError(_("“%(text)s” is not a date and time.") % {"text": text[:60]}) from None
    return start if start.tzinfo else start.replace(tzinfo=ZoneInfo(shop_zone))
