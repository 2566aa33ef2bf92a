"""Reading a mail with its conversation and the customer's meetings."""

import uuid
from datetime import timedelta

import pytest

from agents.mcp.results import MeetingResult
from agents.scheduler import offers, remarks
from agents.scheduler.case import Situation
from agents.scheduler.understanding import understand
from knowledge import languages
from knowledge.wording import shipped
from tests.meetings import ANA, FRI, MON, THU, TUE, WED, WRITTEN, ZONE, at

OFFERED = [at(TUE, 10), at(WED, 15), at(THU, 11)]
FREE = [at(day, hour) for day in range(MON, FRI + 1) for hour in range(9, 18)]


def theirs(text, *, answered=True):
    return {"ours": False, "text": text, "date": WRITTEN.isoformat(), "answered": answered, "offered": []}


def ours(*offered):
    return theirs("") | {"ours": True, "offered": [slot.isoformat() for slot in offered]}


def meeting(number, start):
    blank = dict.fromkeys(("name", "subject", "language", "invitation_uid", "status", "response"), "")
    times = {"start": start, "end": start + timedelta(minutes=30)}
    return MeetingResult(
        **blank,
        **times,
        attendee=ANA,
        meeting_id=number,
        uid=uuid.uuid4(),
        sequence=0,
        confirmation_failed=False,
    )


def case_of(text, *history, language="en", meetings=(), subject="Hello", **reading):
    mail = {"id": 1, "correspondent": ANA, "sender_name": "Ana", "subject": subject, "text": text}
    mail |= {"date": WRITTEN.isoformat(), "calendar": "", "history": list(history)}
    booked = [meeting(number, start) for number, start in enumerate(meetings, 1)]
    return understand(mail, {"language": language, **reading}, ZONE.key, booked)


@pytest.mark.parametrize(
    ("language", "text", "chosen"),
    [
        ("en", "The second one, please.", 1),
        ("en", "Let's go with the last", 2),
        ("en", "Option 1 is great", 0),
        ("en", "2", 1),
        ("en", "The 3rd option works.", 2),
        ("en", "Thursday works.", 2),
        ("en", "3pm is good for me", 1),
        ("en", "I can't do the first one, but the second one is fine.", 1),
        ("en", "Not Tuesday. Thursday, then!", 2),
        ("en", "Any of those is fine.", 0),
        ("en", "First, thanks for the reply. Wednesday it is.", 1),
        ("pt", "Pode ser a segunda opção.", 1),
        ("pt", "A segunda, por favor.", 1),
        ("pt", "Fico com o primeiro horário", 0),
        ("pt", "Quinta fica ótimo.", 2),
        ("pt", "Pode ser o das 15h.", 1),
        ("es", "La segunda me viene bien.", 1),
        ("es", "Prefiero la última opción.", 2),
        ("es", "El martes, gracias.", 0),
    ],
)
def test_an_answer_picks_one_of_the_offered_times(language, text, chosen):
    assert case_of(text, theirs("?"), ours(*OFFERED), language=language).requested == OFFERED[chosen]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Yes, great!"),
        ("en", "The first or the second."),
        ("en", "Tuesday or Thursday is fine."),
        ("en", "None of those work, sorry."),
        ("pt", "Pode ser na segunda?"),
    ],
)
def test_an_answer_that_settles_on_no_time_books_none(language, text):
    assert case_of(text, theirs("?"), ours(*OFFERED), language=language).requested is None


def test_yes_is_enough_when_one_time_was_offered():
    assert case_of("Yes, perfect.", theirs("?"), ours(at(TUE, 10))).requested == at(TUE, 10)


def test_a_weekday_in_an_answer_is_one_of_the_week_discussed():
    later = [slot + timedelta(weeks=1) for slot in OFFERED]

    assert case_of("Thursday works", ours(*later)).requested == later[2]
    assert case_of("Could we do Friday at 4?", ours(*later)).requested == at(FRI + 7, 16)


def test_refused_times_and_days_ruled_out_earlier_are_not_offered():
    case = case_of("None of those work.", theirs("Can we meet next week? Not Monday."), ours(*OFFERED))

    chosen = offers.choose(FREE, case)

    assert len(chosen) == 3
    assert not any(slot in OFFERED or slot.weekday() == MON for slot in chosen)


def test_unanswered_mails_count_and_the_latest_corrects_them():
    waiting = theirs("Can we meet Tuesday at 3?", answered=False)

    assert case_of("I forgot to say that we are four.", waiting).requested == at(TUE, 15)
    assert case_of("Sorry, make it 4pm.", waiting).requested == at(TUE, 16)
    assert case_of("Sorry, I can't do Tuesday.", waiting).requested is None
    assert case_of("Can we meet again?", theirs("Can we meet Tuesday at 3?"), ours()).requested is None


def test_the_subject_can_hold_the_time_or_its_day():
    assert case_of("Would that work?", subject="Call on Tuesday at 3pm").requested == at(TUE, 15)
    assert case_of("Could we talk at 3pm?", subject="Meeting on Tuesday").requested == at(TUE, 15)
    assert case_of("Or rather Wednesday at 4?", subject="Call on Tuesday at 3pm").requested == at(WED, 16)
    for text in ("I can't make Tuesday at 3.", "Sorry, I can't come.", "Can we reschedule?"):
        assert case_of(text, subject="Call on Tuesday at 3pm").requested is None


def test_a_models_reading_is_only_a_hint():
    assert case_of("Can we meet Tuesday at 3?", when="Monday at 9").requested == at(TUE, 15)
    hinted = case_of("The delivery man could Tuesday at 3", when="Tuesday at 3")
    assert (hinted.requested, len(hinted.doubts)) == (at(TUE, 15), 1)


@pytest.mark.parametrize(
    ("text", "requested"),
    [
        ("Can we move it to 4?", at(TUE, 16)),
        ("Could we move our meeting to Thursday, same time?", at(THU, 15)),
        ("I can't make Tuesday. How about Wednesday at 10?", at(WED, 10)),
        ("Could we do Thursday at 9 instead?", at(THU, 9)),
        ("Could we push it back half an hour?", at(TUE, 15) + timedelta(minutes=30)),
        ("Same day, but an hour later?", at(TUE, 16)),
        ("Could we start 2 hours earlier on Tuesday?", at(TUE, 13)),
        ("Can we move it to Friday at 10? My shift starts an hour earlier.", at(FRI, 10)),
        ("I need to reschedule.", None),
        ("I must cancel. Could we meet on Friday at 10?", at(FRI, 10)),
        ("Sorry, I can't make it.", None),
    ],
)
def test_a_move_is_read_against_the_meeting(text, requested):
    case = case_of(text, meetings=[at(TUE, 15)])

    assert (case.kind, case.meeting_id, case.requested) == ("move", 1, requested)


def test_a_meeting_that_must_move_is_not_offered_earlier_days_unless_asked():
    [window] = case_of("Sorry, I can't make it.", meetings=[at(THU, 15)]).wanted

    assert (window.fits(at(WED, 10)), window.fits(at(FRI, 10))) == (False, True)
    assert case_of("Can we bring it forward?", meetings=[at(THU, 15)]).wanted == []


def test_choosing_among_times_offered_for_a_move_still_moves():
    case = case_of("The first one.", theirs("Can we reschedule?"), ours(*OFFERED), meetings=[at(MON, 9)])

    assert (case.kind, case.requested) == ("move", OFFERED[0])


def test_with_several_meetings_it_asks_which_and_takes_the_answer():
    both, asked = [at(TUE, 15), at(THU, 10)], "Please cancel my meeting."

    assert case_of(asked, meetings=both).situation == Situation.WHICH_TO_CANCEL
    assert case_of("Please cancel Thursday's meeting.", meetings=both).meeting_id == 2
    for answer in ("The Thursday one.", "The second one."):
        case = case_of(answer, theirs(asked), ours(), meetings=both)
        assert (case.kind, case.meeting_id) == ("cancel", 2)


def test_a_cancellation_that_names_another_day_cancels_nothing():
    assert case_of("Please cancel Friday's meeting.", meetings=[at(TUE, 15)]).meeting_id is None


def test_asking_after_a_meeting_confirms_it():
    assert case_of("Is our meeting still on?", meetings=[at(TUE, 15)]).situation == Situation.ALREADY_BOOKED


@pytest.mark.parametrize("language", languages.CODES)
def test_every_situation_has_its_sentence(language):
    assert {f"meeting.{situation}" for situation in Situation} <= set(shipped(language))


def test_the_length_asked_for_still_holds_when_an_offered_time_is_picked():
    case = case_of("The second one.", theirs("Could we meet for an hour next week?"), ours(*OFFERED))

    assert (case.requested, case.minutes) == (OFFERED[1], 60)


def test_the_same_time_on_another_day_needs_no_meeting_in_the_calendar():
    case = case_of(
        "Teníamos cita el martes a las 10. ¿La recorremos al jueves, a la misma hora?", language="es"
    )

    assert case.requested == at(THU, 10)


def test_the_approver_is_told_when_the_mail_counts_from_a_holiday():
    case = case_of("Could we meet some time after Easter?")

    assert [doubt["text"] for doubt in case.doubts] == [remarks.HOLIDAY]


def test_a_meeting_brought_forward_keeps_its_day():
    case = case_of("Could we bring Friday's 4pm call forward to 2?", meetings=[at(FRI, 16)])

    assert (case.kind, case.requested) == ("move", at(FRI, 14))


def test_a_meeting_that_is_brought_forward_does_not_land_after_its_old_time():
    old = at(TUE, 10) + timedelta(weeks=1)
    case = case_of("Can we bring our meeting forward to Thursday at 11?", meetings=[old])

    assert (case.kind, case.requested < old) == ("move", True)


def test_the_old_time_beside_a_new_one_moves_the_meeting_with_no_word_for_moving():
    text = "I'm booked in for Tuesday at 10, but my shift has been extended. Could you do Thursday at 11?"
    case = case_of(text, meetings=[at(TUE, 10)])

    assert (case.kind, case.requested) == ("move", at(THU, 11))


def test_a_meeting_that_is_only_mentioned_stays_where_it_is():
    text = (
        "Looking forward to our meeting on Tuesday at 10. Could we also book a second one on Thursday at 11?"
    )

    assert case_of(text, meetings=[at(TUE, 10)]).kind != "move"
