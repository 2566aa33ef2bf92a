from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, timedelta
from threading import Barrier

import icalendar
import pytest
from django.db import IntegrityError, connection
from django.utils import timezone

from scheduling import changes, erasure, itip
from scheduling.changes import Kind, State
from scheduling.errors import CalendarError, Reason
from scheduling.models import Calendar, CalendarChange, Meeting
from scheduling.responses import record_response
from tests.meetings import ANA, BEN, MON, SAT, TUE, at, book, carry_out, propose

pytestmark = pytest.mark.usefixtures("shop")


def reason_for(action, *arguments, **options):
    with pytest.raises(CalendarError) as refusal:
        action(*arguments, **options)
    return refusal.value.reason


def expire_holds():
    CalendarChange.objects.update(held_until=timezone.now())


def test_postgres_forbids_overlapping_bookings_but_not_neighbours_or_cancelled_ones():
    Meeting.objects.create(start=at(MON, 10), end=at(MON, 11))
    Meeting.objects.create(start=at(MON, 11), end=at(MON, 12))
    Meeting.objects.create(start=at(MON, 10), end=at(MON, 11), status=Meeting.Status.CANCELLED)

    with pytest.raises(IntegrityError, match="no_overlapping_meetings"):
        Meeting.objects.create(start=at(MON, 9), end=at(MON, 10, 1))


def test_a_change_is_carried_out_only_while_it_is_approved():
    change = propose(at(MON, 10))
    assert reason_for(changes.carry_out, change.pk, Kind.BOOK) == Reason.NOT_APPROVED

    changes.approve(change.pk)
    changes.withdraw_approval(change.pk)
    assert reason_for(changes.carry_out, change.pk, Kind.BOOK) == Reason.NOT_APPROVED

    changes.release(change.pk)
    assert reason_for(carry_out, change) == Reason.NOT_APPROVED
    assert not Meeting.objects.exists()


def test_repeating_any_step_has_one_effect():
    change = propose(at(MON, 10))
    assert propose(at(MON, 10)) == change

    meeting = carry_out(change)
    changes.release(change.pk)

    assert carry_out(propose(at(MON, 10))) == meeting == Meeting.objects.get()
    assert CalendarChange.objects.get().state == State.DONE


def test_another_time_for_the_same_request_frees_the_first():
    propose(at(MON, 10), reference="mail")
    propose(at(MON, 11), reference="mail")

    assert [hold.start for hold in CalendarChange.objects.holding()] == [at(MON, 11)]


def test_passed_closed_and_held_times_are_refused_with_their_reason():
    propose(at(MON, 10), BEN)

    assert reason_for(propose, timezone.now() - timedelta(minutes=1)) == Reason.PASSED
    assert reason_for(propose, at(SAT, 10)) == Reason.CLOSED
    assert reason_for(propose, at(MON, 17, 45)) == Reason.CLOSED
    assert reason_for(propose, at(MON, 10, 15)) == Reason.TAKEN


def test_an_expired_hold_still_books_if_the_time_is_free():
    change = propose(at(MON, 10))
    expire_holds()

    assert carry_out(change).start == at(MON, 10)


def test_an_expired_hold_gives_way_to_the_next_customer():
    change = propose(at(MON, 10))
    expire_holds()
    propose(at(MON, 10), BEN)

    assert reason_for(carry_out, change) == Reason.TAKEN


def test_the_minimum_notice_does_not_stop_a_slow_approval():
    change = propose(at(MON, 10))
    Calendar.objects.create(notice_hours=24 * 40)

    assert carry_out(propose(at(MON, 10))).changes.get() == change


@pytest.mark.django_db(transaction=True)
def test_of_two_approved_changes_racing_for_one_time_one_is_booked():
    first = propose(at(MON, 10), ANA)
    expire_holds()
    second = propose(at(MON, 10), BEN)
    expire_holds()
    together = Barrier(2)

    def race(change):
        try:
            together.wait()
            return carry_out(change).status
        except CalendarError as error:
            return error.reason
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(race, (first, second))) == ["booked", "taken"]


def test_a_meeting_can_move_onto_part_of_its_own_time():
    meeting = book(at(MON, 10))

    assert book(at(MON, 10, 15), kind=Kind.MOVE, meeting_id=meeting.pk).end == at(MON, 10, 45)


@pytest.mark.parametrize("kind", [Kind.MOVE, Kind.CANCEL])
def test_nobody_changes_another_customers_meeting(kind):
    meeting = book(at(MON, 10), ANA)

    assert reason_for(propose, at(TUE, 10), BEN, kind=kind, meeting_id=meeting.pk) == Reason.NOT_FOUND


def test_a_move_approved_after_a_cancellation_does_not_revive_the_meeting():
    meeting = book(at(MON, 10))
    move = propose(at(TUE, 10), kind=Kind.MOVE, meeting_id=meeting.pk)
    book(None, kind=Kind.CANCEL, meeting_id=meeting.pk)

    assert reason_for(carry_out, move) == Reason.NOT_FOUND


def test_invitations_keep_their_uid_and_raise_their_sequence():
    booked = book(at(MON, 10), name='Ana "Nina"; Souza', subject="Chairs,\nEND:VEVENT")
    moved = book(at(TUE, 10), kind=Kind.MOVE, meeting_id=booked.pk)
    cancelled = book(None, kind=Kind.CANCEL, meeting_id=booked.pk)

    sent = [icalendar.Calendar.from_ical(itip.invitation(each)) for each in (booked, moved, cancelled)]
    events = [event for calendar in sent for event in calendar.events]

    assert [calendar["method"] for calendar in sent] == ["REQUEST", "REQUEST", "CANCEL"]
    assert [(event["uid"], event["sequence"]) for event in events] == [(str(booked.uid), n) for n in range(3)]
    assert [event["status"] for event in events] == ["CONFIRMED", "CONFIRMED", "CANCELLED"]
    assert events[1].start == at(TUE, 10).astimezone(UTC)
    assert (events[0]["organizer"], events[0]["attendee"]) == ("mailto:loja@example.com", f"mailto:{ANA}")
    assert events[0]["attendee"].params["CN"] == 'Ana "Nina"; Souza'
    assert events[0]["description"] == "Chairs,\nEND:VEVENT"


def test_only_the_attendees_answer_to_the_current_time_counts():
    meeting = book(at(MON, 10))
    record_response(uid=meeting.uid, attendee=ANA, sequence=0, response=Meeting.Response.ACCEPTED)
    book(at(TUE, 10), kind=Kind.MOVE, meeting_id=meeting.pk)

    assert record_response(uid=meeting.uid, attendee=ANA, sequence=0, response=Meeting.Response.DECLINED)
    assert not record_response(uid=meeting.uid, attendee=BEN, sequence=1, response=Meeting.Response.DECLINED)
    assert Meeting.objects.get().response == Meeting.Response.NONE


def test_erasing_a_customer_leaves_nothing_of_theirs_and_all_of_anothers():
    book(at(MON, 10), ANA)
    propose(at(MON, 11), ANA)
    book(at(TUE, 10), BEN)

    assert [row["start"] for row in erasure.export(ANA.upper())] == [at(MON, 10)]
    assert erasure.erase(ANA.upper()) == 1
    assert {row.attendee for row in (*Meeting.objects.all(), *CalendarChange.objects.all())} == {BEN}
