"""Works out what a mail wants done, and to which of the correspondent's own meetings."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from agents.mcp.results import MeetingResult
from agents.notices import notice
from agents.scheduler import conversation, remarks
from agents.scheduler.case import Case, Situation
from agents.scheduler.grammar.days import Days
from agents.scheduler.grammar.request import Request
from agents.scheduler.grammar.windows import Window
from agents.scheduler.planning import window_at
from agents.state import Mail, Notice, Reading
from scheduling import incoming
from scheduling.models.hours import LONGEST_MINUTES, SHORTEST_MINUTES

LONGEST_TEXT = 200


def reference_of(mail: Mail) -> str:
    return f"message:{mail['id']}"


def understand(mail: Mail, reading: Reading, shop_zone: str, meetings: list[MeetingResult]) -> Case:
    """`meetings` are the correspondent's own: no other can be moved or cancelled from a mail."""
    case = Case(
        reference=reference_of(mail),
        attendee=mail["correspondent"],
        name=mail["sender_name"][:LONGEST_TEXT],
        subject=mail["subject"][:LONGEST_TEXT],
        language=reading["language"],
        written=datetime.fromisoformat(mail["date"]),
        shop_zone=shop_zone,
    )
    talk = conversation.read(mail, reading, ZoneInfo(shop_zone))
    case = case.having(
        customers_zone=talk.request.zone,
        ruled_out=talk.request.ruled_out,
        minutes=_bookable(talk.request.minutes),
    )
    invitation = incoming.read(mail["calendar"], ZoneInfo(shop_zone)) if mail["calendar"] else None
    if invitation and invitation.start and invitation.method != "REPLY":
        return _from_invitation(case, invitation, invitation.start, meetings)
    return _from_words(case, _answering_which(talk, meetings), meetings)


def _bookable(minutes: int | None) -> int | None:
    return minutes if SHORTEST_MINUTES <= (minutes or 0) <= LONGEST_MINUTES else None


def _from_invitation(
    case: Case, invitation: incoming.Incoming, start: datetime, meetings: list[MeetingResult]
) -> Case:
    known = [m for m in meetings if invitation.uid and invitation.uid in (m.invitation_uid, str(m.uid))]
    if invitation.method == "CANCEL":
        return _changing(case, "cancel", known) if known else case.having(situation=Situation.NO_MEETING)
    case = case.having(
        requested=start,
        wanted=[window_at(start, case.shop_zone)],
        ruled_out=[],
        minutes=_bookable(invitation.minutes),
        # The calendar ignores events with this UID, and the rest of a series must stay busy.
        invitation_uid="" if known or invitation.repeats else invitation.uid,
        customers_zone=case.customers_zone or invitation.zone,
        doubts=[notice(remarks.REPEATS, needs_person=True)] if invitation.repeats else [],
    )
    return _changing(case, "move", known) if known else case


def _answering_which(talk: conversation.Conversation, meetings: list[MeetingResult]) -> Request:
    """We asked which of their meetings they meant, and this mail says."""
    request, earlier = talk.request, talk.earlier
    if request.verb or talk.offered or not earlier.verb or len(meetings) < 2:
        return request
    if len(_meant(earlier, meetings)) == 1:
        return request
    if request.pick and request.pick <= len(meetings):
        start = meetings[request.pick - 1 if request.pick > 0 else -1].start
        pointed = [window_at(start, "UTC")]
    else:
        pointed = [window for window in request.wanted if _matching([window], meetings)]
    if not pointed:
        return request
    new = [window for window in request.wanted if window not in pointed and not request.pick]
    return replace(request, verb=earlier.verb, existing=pointed, wanted=new or earlier.wanted)


def _from_words(case: Case, request: Request, meetings: list[MeetingResult]) -> Case:
    if request.verb == "cancel" and not request.existing:
        # "It's on Tuesday at 3. Please cancel", but "I must cancel. Could we meet next week?"
        days = [window for window in request.wanted if window.one_day]
        if not meetings or _matching(days, meetings):
            request = replace(request, existing=days, wanted=[])
    if request.verb == "cancel" and not request.wanted:
        return _changing(case, "cancel", _meant(request, meetings), meetings)
    if request.shift and len(shifted := _meant(request, meetings)) == 1:
        request = _shifted(request, shifted[0].start, case.shop_zone)
    cannot_come = bool(_matching(request.ruled_out, meetings)) or (request.refuses and request.is_empty)
    moving = request.verb is not None or (bool(meetings) and (request.instead or cannot_come))
    meant = _meant(request, meetings) if moving else []
    if moving and not meant and len(meetings) == 1:
        meant = meetings
    request = replace(request, wanted=_beside_the_old_time(request, meant, case.shop_zone))
    case = case.having(wanted=request.wanted, requested=request.moment, doubts=_doubts(request, case))
    if moving and meetings:
        old = [window_at(meeting.start, case.shop_zone) for meeting in meant]
        return _changing(case.having(ruled_out=[*case.ruled_out, *old]), "move", meant, meetings)
    if moving:
        return case.having(doubts=[*case.doubts, notice(remarks.NO_MEETING, needs_person=True)])
    # "Is our meeting still on?" and "see you on Tuesday" ask for nothing new.
    one_day = [window for window in request.wanted if window.one_day and not window.moment]
    if spoken_of := (meetings if request.is_empty else _matching(one_day, meetings)):
        return case.having(situation=Situation.ALREADY_BOOKED, meetings=[spoken_of[0].start])
    others = [notice(remarks.ANOTHER_MEETING, when=remarks.when(m.start, case.shop_zone)) for m in meetings]
    return case.having(doubts=[*case.doubts, *others] if request.moment not in _starts(meetings) else [])


def _shifted(request: Request, start: datetime, shop_zone: str) -> Request:
    """Unless the mail names another time, as in “an hour later, or else Friday at 10”."""
    if not all(window.in_any_week().fits(start) for window in request.wanted):
        return request
    new = window_at(start + timedelta(minutes=request.shift or 0), shop_zone)
    return replace(request, verb="move", wanted=[new], ruled_out=[], several=False)


def _changing(
    case: Case, kind: str, meant: list[MeetingResult], theirs: list[MeetingResult] | None = None
) -> Case:
    if len(meant) == 1:
        return case.having(kind=kind, meeting_id=meant[0].meeting_id, meetings=_starts(meant))
    if not theirs:
        return case.having(situation=Situation.NO_MEETING)
    return case.having(situation=Situation(f"which_to_{kind}"), meetings=_starts(theirs))


def _meant(request: Request, meetings: list[MeetingResult]) -> list[MeetingResult]:
    if request.existing:
        return _matching(request.existing, meetings)
    return _matching(request.ruled_out, meetings) or meetings


def _matching(windows: list[Window], meetings: list[MeetingResult]) -> list[MeetingResult]:
    return [meeting for meeting in meetings if any(w.in_any_week().fits(meeting.start) for w in windows)]


def _starts(meetings: list[MeetingResult]) -> list[datetime]:
    return [meeting.start for meeting in meetings]


def _beside_the_old_time(request: Request, meant: list[MeetingResult], shop_zone: str) -> list[Window]:
    """“Move it to 4” keeps the day, “Thursday, same time” the hour, and “to Thursday” the week."""
    known = window_at(meant[0].start, shop_zone) if len(meant) == 1 else None
    old = known or next((window for window in request.existing if window.one_day), None)
    if old is None or old.days.first is None:
        return request.wanted
    old_monday = old.days.first - timedelta(days=old.days.first.weekday())
    if known and not request.wanted and not request.sooner:
        # Whoever cannot come on Wednesday is seldom free today.
        return [Window(Days(old.days.first), old.zone)]
    wanted = []
    for window in request.wanted:
        days = window.days
        if days == Days():
            days = old.days
        elif known and days.floating and days.first:
            day = max(days.first, old_monday + timedelta(days=days.first.weekday()))
            days = days if request.sooner and day > old.days.first else Days(day, day)
        hour = replace(window, at=old.at, zone=old.zone) if window.same_time else window
        wanted.append(replace(hour, days=days))
    return wanted


def _doubts(request: Request, case: Case) -> list[Notice]:
    doubts = []
    if any(window.days.contradictory for window in request.wanted):
        doubts.append(notice(remarks.CONTRADICTORY))
    if request.moment is None:
        return [*doubts, notice(remarks.HOLIDAY)] if request.by_a_holiday else doubts
    window = next(window for window in request.wanted if window.moment)
    if window.days.unsure:
        doubts.append(notice(remarks.UNSURE_DAY, day=window.days.first))
    if request.zone_guessed:
        doubts.append(notice(remarks.ZONE_GUESSED, offset=request.zone))
    elif not request.zone_named and (
        case.writes_from_elsewhere or request.zone not in (None, case.shop_zone)
    ):
        doubts.append(notice(remarks.ZONE_ASSUMED))
    return doubts
