from datetime import timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from django.db import connection

from config.errors import MailroomError
from scheduling import erasure
from scheduling.availability import free_slots
from scheduling.calendars.events import busy_events
from scheduling.changes import Kind
from scheduling.errors import CalendarError, Reason
from scheduling.models import ExternalCalendar, Meeting
from scheduling.periods import Period
from scheduling.tasks import sync_calendars
from tests.meetings import ANA, MON, THU, TUE, WED, ZONE, at, book, calendar_file, carry_out, event, propose

WEEK = Period.between(at(MON, 0), at(7, 0))


@pytest.fixture
def add_event(caldav, radicale_server):
    def add(lines):
        name = lines[0].removeprefix("UID:")
        radicale_server.http.put(f"{caldav.url}{name}.ics", content=calendar_file(lines)).raise_for_status()

    return add


@pytest.fixture
def stored(caldav, radicale_server):
    return lambda: icalendar.Calendar.from_ical(radicale_server.http.get(caldav.url).text).events


def free():
    return free_slots(WEEK.start, WEEK.end)


def busy(*events):
    return [period for _uid, period in busy_events(calendar_file(*events).encode(), WEEK, ZONE)]


@pytest.mark.parametrize("kind", ExternalCalendar.Kind)
def test_single_recurring_and_all_day_events_are_busy(add_event, kind):
    ExternalCalendar.objects.update(kind=kind, receives_meetings=False)
    add_event(event("dentist", at(MON, 10)))
    add_event(event("weekly", at(TUE - 70, 14), "RRULE:FREQ=WEEKLY"))
    add_event(["UID:fair", f"DTSTART;VALUE=DATE:{at(WED, 0):%Y%m%d}"])

    slots = free()

    assert not {at(MON, 10), at(MON, 10, 30), at(TUE, 14), at(WED, 9), at(WED, 17, 30)} & set(slots)
    assert {at(MON, 9, 30), at(MON, 11), at(TUE, 15), at(THU, 9)} <= set(slots)


def test_free_cancelled_and_excepted_events_are_not_busy():
    skipped = f"EXDATE;TZID={ZONE.key}:{at(TUE, 14):%Y%m%dT%H%M%S}"

    assert not busy(
        event("a", at(MON, 10), "TRANSP:TRANSPARENT"),
        event("b", at(MON, 12), "STATUS:CANCELLED"),
        event("c", at(TUE - 7, 14), "RRULE:FREQ=WEEKLY", skipped),
    )


def test_an_event_is_read_in_its_own_zone_or_else_in_the_shops():
    in_tokyo = event("a", at(MON, 10).astimezone(ZoneInfo("Asia/Tokyo")))
    zoneless = ["UID:b", f"DTSTART:{at(TUE, 10):%Y%m%dT%H%M%S}", "DURATION:PT1H"]

    assert busy(in_tokyo, zoneless) == [Period.lasting(at(day, 10), timedelta(hours=1)) for day in (MON, TUE)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: f"\n{text}\n\n".replace("\r\n", "\n").encode(),
    ],
)
def test_a_calendar_reads_the_same_however_it_was_saved(saved):
    lines = event("a", at(MON, 10), "SUMMARY:Reunião")

    assert [period for _uid, period in busy_events(saved(calendar_file(lines)), WEEK, ZONE)] == busy(lines)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "<html>Please sign in</html>",
        calendar_file(event("a", at(MON, 10)))[:-30],
        calendar_file(["UID:a", "DTSTART:tomorrow"]),
        calendar_file(event("a", at(-3000, 10), "RRULE:FREQ=SECONDLY")),
    ],
)
def test_a_damaged_calendar_is_an_error_and_not_an_empty_one(content):
    with pytest.raises(MailroomError):
        busy_events(content.encode(), WEEK, ZONE)


def test_approved_meetings_are_written_moved_and_removed(stored):
    change = propose(at(MON, 10), name="Ana")
    assert stored() == []

    meeting = carry_out(change)
    [copy] = stored()
    assert (copy["uid"], copy.start, copy["summary"]) == (str(meeting.uid), at(MON, 10), "Reunião com Ana")
    assert "attendee" not in copy

    # Its own copy must not stand in the way.
    book(at(MON, 10, 15), kind=Kind.MOVE, meeting_id=meeting.pk)
    assert [copy.start for copy in stored()] == [at(MON, 10, 15)]

    book(None, kind=Kind.CANCEL, meeting_id=meeting.pk)
    assert stored() == []


def test_an_event_added_while_the_approval_waits_stops_the_booking(add_event):
    change = propose(at(MON, 10))
    add_event(event("dentist", at(MON, 10)))

    with pytest.raises(CalendarError, match="is taken"):
        carry_out(change)


def test_the_invitation_that_asks_for_a_time_does_not_make_it_busy(add_event):
    add_event(event("theirs", at(MON, 10)))

    assert book(at(MON, 10), their_uid="theirs").status == Meeting.Status.BOOKED


def test_a_calendar_that_is_down_is_never_taken_for_free(caldav, radicale_server):
    change = propose(at(MON, 10))
    radicale_server.down = True

    for attempt in (free, lambda: propose(at(TUE, 10)), lambda: carry_out(change)):
        with pytest.raises(CalendarError, match=r"Work.*503") as refusal:
            attempt()
        assert refusal.value.reason == Reason.UNREACHABLE
    assert "503" in ExternalCalendar.objects.get().error


def test_an_accounts_address_is_not_taken_for_an_empty_calendar(caldav, radicale_server):
    caldav.url = radicale_server.url
    caldav.save()

    with pytest.raises(CalendarError, match="not a CalDAV calendar"):
        free()


def test_a_private_address_needs_the_owners_leave(caldav, shop):
    shop.allow_private_urls = False
    shop.save()

    with pytest.raises(CalendarError, match="private address"):
        free()


def test_a_cancellation_made_while_the_server_is_down_reaches_it_later(stored, radicale_server):
    meeting = book(at(MON, 10))
    radicale_server.down = True
    book(None, kind=Kind.CANCEL, meeting_id=meeting.pk)
    radicale_server.down = False
    assert len(stored()) == 1

    sync_calendars()

    assert stored() == []


def test_erasing_a_customer_also_removes_the_copy(stored):
    book(at(MON, 10), name="Ana")

    erasure.erase(ANA)
    assert list(Meeting.objects.values_list("attendee", "name")) == [("", "")]
    sync_calendars()

    assert stored() == []
    assert not Meeting.objects.exists()


def test_the_address_and_password_are_encrypted(caldav):
    with connection.cursor() as cursor:
        cursor.execute("SELECT url || password FROM scheduling_externalcalendar")
        [raw] = cursor.fetchone()

    assert caldav.url not in raw
    assert caldav.password not in raw
