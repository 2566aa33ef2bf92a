"""The scheduler, through the real MCP client and server."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from agents import scheduler
from agents.gaps import gaps_in
from agents.notices import display
from agents.replies.meeting import compose
from agents.trace import Trace
from knowledge.wording import Phrases
from scheduling import changes
from scheduling.errors import CalendarError
from scheduling.models import Calendar, CalendarChange, ExternalCalendar, Meeting
from tests.meetings import ANA, BEN, FRI, MON, THU, TUE, WED, WRITTEN, at, book, calendar_file, event

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("shop")]


def mail(text, **more):
    given = {"id": 1, "correspondent": ANA, "sender_name": "Ana", "subject": "Hello", "text": text}
    return given | {"date": WRITTEN.isoformat(), "calendar": "", "history": []} | more


def investigate(text, **more):
    return scheduler.investigate(mail(text, **more), {"language": "en"}, Trace("scheduler"))


def slots(finding):
    return [datetime.fromisoformat(slot) for slot in finding["slots"]]


def reply(finding, language="en"):
    return compose(finding, Phrases(language))["text"]


def holds():
    return [hold.start for hold in CalendarChange.objects.holding()]


def test_a_definite_free_time_is_held_once_however_often_the_mail_is_read():
    first, again = investigate("Can we talk Tuesday at 3?"), investigate("Can we talk Tuesday at 3?")

    assert first == again
    assert (first["intent"], first["requested_start"]) == ("book", at(TUE, 15).isoformat())
    assert display(first["effect"]).startswith(f"Books a meeting with {ANA} for {at(TUE, 15):%Y-%m-%d %H:%M}")
    assert (holds(), Meeting.objects.count()) == ([at(TUE, 15)], 0)


def test_a_length_in_words_is_held_and_confirmed():
    finding = investigate("Could we meet for an hour and a half on Tuesday at 3?")

    assert CalendarChange.objects.holding().get().end == at(TUE, 16, 30)
    assert reply(finding).endswith("Length: 90 minutes")


def test_a_british_shop_writes_the_day_before_the_month():
    finding = investigate("Can we talk Tuesday at 3?")
    finding["details"]["shop_zone"] = "Europe/London"

    assert f"Tuesday {at(TUE, 15).day} {at(TUE, 15):%B}" in reply(finding)


def test_a_taken_closed_or_passed_time_gets_three_near_ones_and_holds_nothing():
    book(at(TUE, 15), BEN)

    taken, closed = investigate("Can we talk Tuesday at 3?"), investigate("Can we talk Saturday at 10?")
    passed = investigate("Can we talk Tuesday at 3?", date="2020-03-02T10:00:00-03:00")

    assert slots(taken) == [at(TUE, 14, 30), at(TUE, 15, 30), at(WED, 15)]
    assert slots(closed) == [at(MON, 10), at(TUE, 10), at(WED, 10)]
    assert passed["requested_start"] == "2020-03-03T15:00:00-03:00"
    assert min(slots(passed)) > timezone.now()
    assert "not available" in reply(taken)
    assert "outside the hours" in reply(closed)
    assert "gone by" in reply(passed)
    assert holds() == []


def test_a_vague_request_gets_times_that_respect_it():
    finding = investigate("Can we meet next week, mornings, but not Monday?")

    assert (finding["intent"], finding["requested_start"], finding["change_id"]) == ("offer", None, None)
    assert [slot.date() for slot in slots(finding)] == [at(day, 0).date() for day in (TUE, WED, THU)]
    assert all(slot.hour < 12 for slot in slots(finding))
    assert min(slots(investigate("Could we meet some time?"))) > WRITTEN
    assert {at(TUE, 15, 10), at(FRI, 10)} < set(
        slots(investigate("Meet Tuesday at 3:10 or next Friday at 10?"))
    )


def test_times_are_also_given_in_the_customers_zone():
    finding = investigate("I'm based in Bogotá. Can we meet on Tuesday morning, my time?")

    lines = [line for line in reply(finding).splitlines() if line.startswith("- ")]

    assert len(lines) == 3
    for line, slot in zip(lines, slots(finding), strict=True):
        theirs = slot.astimezone(ZoneInfo("America/Bogota"))
        assert theirs.hour < 12
        assert line.endswith(f"São Paulo time ({theirs.hour}:00 AM your time)")


def test_the_approver_picks_a_time_and_the_text_and_the_hold_follow():
    trace = Trace("scheduler")
    offer = investigate("Can we meet next week?")

    picked = scheduler.revise(offer, {"start": at(WED, 11).isoformat()}, trace)
    repicked = scheduler.revise(picked, {"start": at(THU, 16).isoformat()}, trace)

    assert (repicked["intent"], holds()) == ("book", [at(THU, 16)])
    assert "booked for Thursday" in reply(repicked)
    assert scheduler.refresh(repicked, trace) == (repicked, [])
    with pytest.raises(CalendarError, match="outside the hours"):
        scheduler.revise(repicked, {"start": at(THU, 23).isoformat()}, trace)
    assert holds() == [at(THU, 16)]


def test_booking_twice_books_once_and_the_recheck_ignores_its_own_meeting():
    finding, trace = investigate("Can we talk Tuesday at 3?"), Trace("scheduler")
    with pytest.raises(CalendarError, match="has not been approved"):
        scheduler.book(finding, trace)
    changes.approve(finding["change_id"])

    booked, obstacles = scheduler.book(finding, trace)

    assert (booked["invitation"]["method"], obstacles) == ("REQUEST", [])
    assert scheduler.book(finding, trace) == scheduler.refresh(booked, trace) == (booked, [])
    assert Meeting.objects.count() == 1


def test_a_time_that_passes_while_it_waits_comes_back_with_alternatives(monkeypatch):
    finding = investigate("Can we talk Tuesday at 3?")
    monkeypatch.setattr(timezone, "now", lambda: at(TUE, 15, 1))

    fresh, [change] = scheduler.refresh(finding, Trace("scheduler"))

    assert display(change).endswith("has passed.")
    assert (fresh["intent"], fresh["change_id"]) == ("offer", None)
    assert min(slots(fresh)) > at(TUE, 15)


def test_an_offer_is_renewed_when_one_of_its_times_is_taken():
    offer = investigate("Can we meet next week?")
    book(slots(offer)[0], BEN)

    fresh, [change] = scheduler.refresh(offer, Trace("scheduler"))

    assert "no longer free" in display(change)
    assert len(slots(fresh)) == 3
    assert slots(offer)[0] not in slots(fresh)


def test_a_full_calendar_and_an_unreadable_one_are_left_to_a_person():
    Calendar.objects.create().closed_days.create(
        first=WRITTEN.date(), last=WRITTEN.date() + timedelta(days=200)
    )
    full = investigate("Can we meet next week?")
    Calendar.objects.all().delete()
    ExternalCalendar.objects.create(name="Work", url="not an address")
    unreadable = investigate("Can we talk Tuesday at 3?")

    for finding in (full, unreadable):
        assert finding["slots"] == []
        assert finding["notices"][0]["needs_person"]
        assert gaps_in(reply(finding))
    assert unreadable["requested_start"] == at(TUE, 15).isoformat()


def test_another_customers_meeting_cannot_be_cancelled():
    book(at(TUE, 15), BEN)

    finding = investigate(f"Please cancel the meeting of {BEN} on Tuesday at 3.")

    assert (finding["intent"], finding["change_id"]) == ("none", None)
    assert "couldn't find" in reply(finding)


def test_an_invitation_is_a_request_and_its_update_a_move():
    finding = investigate("", calendar=calendar_file(event("theirs", at(TUE, 15)), method="REQUEST"))
    changes.approve(finding["change_id"])
    scheduler.book(finding, Trace("scheduler"))
    assert Meeting.objects.get().end == at(TUE, 16)

    moved = investigate("", id=2, calendar=calendar_file(event("theirs", at(WED, 9)), method="REQUEST"))
    cancelled = investigate("", id=3, calendar=calendar_file(event("theirs", at(TUE, 15)), method="CANCEL"))

    assert (moved["intent"], slots(moved), cancelled["intent"]) == ("move", [at(WED, 9)], "cancel")


def test_an_attendees_answer_updates_the_meeting_and_a_strangers_does_not():
    meeting = book(at(TUE, 15))

    def answer(sender, attendee, status, uid=meeting.uid):
        lines = event(uid, at(TUE, 15), "SEQUENCE:0", f"ATTENDEE;PARTSTAT={status}:MAILTO:{attendee}")
        sent = mail("", correspondent=sender, calendar=calendar_file(lines, method="REPLY"))
        return scheduler.note_reply(sent, Trace("scheduler")), Meeting.objects.get().response

    assert answer(ANA, ANA, "ACCEPTED") == (True, "ACCEPTED")
    assert answer(BEN, ANA, "DECLINED") == answer(BEN, BEN, "DECLINED") == (False, "ACCEPTED")
    assert answer(ANA, ANA, "DECLINED", uid="not-ours") == (False, "ACCEPTED")
    assert answer(ANA, ANA, "DECLINED") == (True, "DECLINED")
    assert not scheduler.note_reply(mail("", calendar="BEGIN:VCALENDAR\nrubbish"), Trace("scheduler"))
