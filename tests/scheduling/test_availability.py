from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from scheduling.availability import free_slots
from scheduling.errors import CalendarError, Reason
from scheduling.models import Calendar, ClosedDay
from scheduling.periods import Period
from scheduling.timetable import Timetable
from tests.meetings import ANA, BEN, MON, MONDAY, SAT, TUE, at, book, propose

pytestmark = pytest.mark.usefixtures("shop")


def hours_free(weekday, **options):
    return [f"{slot:%H:%M}" for slot in free_slots(at(weekday, 0), at(weekday, 23), **options)]


def test_with_no_settings_weekdays_have_half_hours_from_nine_to_six():
    assert hours_free(MON) == [f"{hour:02}:{minute}" for hour in range(9, 18) for minute in ("00", "30")]
    assert hours_free(SAT) == []


def test_a_meeting_must_fit_within_one_stretch_of_the_opening_hours():
    calendar = Calendar.objects.create(length_minutes=60)
    calendar.hours.create(weekday=SAT, opens=time(10), closes=time(11, 30))
    calendar.hours.create(weekday=SAT, opens=time(14), closes=time(15))

    assert hours_free(SAT) == ["10:00", "10:30", "14:00"]
    assert hours_free(MON) == []


def test_a_closed_day_has_no_times():
    Calendar.objects.create().closed_days.create(first=MONDAY)

    assert hours_free(MON) == []
    assert hours_free(TUE)


def test_a_yearly_closure_can_run_over_the_new_year():
    closure = ClosedDay(first=date(2020, 12, 24), last=date(2021, 1, 2), yearly=True)

    days = [date(2030, 12, 23), date(2030, 12, 24), date(2031, 1, 2), date(2031, 1, 3)]
    assert [closure.covers(day) for day in days] == [False, True, True, False]


def test_the_buffer_is_kept_on_both_sides_of_a_meeting():
    Calendar.objects.create(buffer_minutes=15)
    book(at(MON, 10))

    assert hours_free(MON)[:3] == ["09:00", "11:00", "11:30"]


def test_nothing_is_offered_or_held_within_the_minimum_notice():
    Calendar.objects.create(notice_hours=24 * 40)

    assert min(free_slots(end=timezone.now() + timedelta(days=50))) >= timezone.now() + timedelta(days=39)
    with pytest.raises(CalendarError) as refusal:
        propose(at(MON, 10))
    assert refusal.value.reason == Reason.TOO_SOON


def test_a_hold_blocks_everyone_but_its_own_customer():
    propose(at(MON, 9), ANA)

    assert "09:00" not in hours_free(MON, attendee=BEN)
    assert "09:00" in hours_free(MON, attendee=ANA.upper())


def test_a_time_off_the_usual_steps_is_checked_when_named():
    assert hours_free(MON, also=[at(MON, 9, 10), at(MON, 17, 45)])[:3] == ["09:00", "09:10", "09:30"]
    assert hours_free(MON, also=[at(MON, 17, 45)])[-1] == "17:30"


def test_opening_hours_follow_the_wall_clock_across_a_clock_change(shop):
    shop.timezone = "Europe/Madrid"
    shop.save()

    friday, monday = (Timetable().open_periods(day)[0] for day in (date(2027, 3, 26), date(2027, 3, 29)))

    assert (friday.start.hour, monday.start.hour) == (8, 7)


@pytest.mark.parametrize(("sunday", "count"), [(date(2027, 3, 28), 4), (date(2027, 10, 31), 8)])
def test_the_night_of_a_clock_change_has_only_real_times_each_once(shop, sunday, count):
    shop.timezone = "Europe/Madrid"
    shop.save()
    Calendar.objects.create().hours.create(weekday=6, opens=time(1), closes=time(4))
    day = Period.lasting(datetime.combine(sunday, time(), ZoneInfo("Europe/Madrid")), timedelta(hours=12))

    slots = list(Timetable().slots(day, timedelta(minutes=30)))

    assert len({slot.start.astimezone(UTC) for slot in slots}) == len(slots) == count


@pytest.mark.parametrize(
    ("start", "end"), [(at(TUE, 9), at(MON, 9)), (at(MON, 9), at(200, 9)), (at(9000, 9), None)]
)
def test_a_backward_endless_or_distant_search_is_refused(start, end):
    with pytest.raises(CalendarError) as refusal:
        free_slots(start, end)

    assert refusal.value.reason == Reason.INVALID
