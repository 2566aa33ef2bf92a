import icalendar
import pytest
from django.urls import reverse

from scheduling import changes, feed
from scheduling.availability import free_slots
from scheduling.changes import Kind
from scheduling.models import Calendar, ExternalCalendar, OpeningHours
from scheduling.tasks import sync_calendars
from scheduling.week import Week
from tests.meetings import BEN, MON, MONDAY, TUE, at, book, calendar_file, event, propose

pytestmark = pytest.mark.usefixtures("shop")


def week_page(client, day=MONDAY):
    return client.get(reverse("admin:scheduling_meeting_week"), {"day": day})


def test_the_week_shows_meetings_holds_and_unsent_confirmations(client, viewer):
    meeting = book(at(MON, 10), name="<b>Ana</b>")
    changes.note_confirmation(meeting.changes.get().pk, failed=True)
    propose(at(TUE, 15), BEN, name="Ben Held")
    book(at(7, 10), name="Week After")
    client.force_login(viewer)

    page = week_page(client).text

    assert "&lt;b&gt;Ana&lt;/b&gt; has not been told" in page
    assert "week-block meeting unconfirmed" in page
    assert 'title="15:00–15:30 Ben Held"' in page
    assert "Week After" not in page


def test_busy_times_share_the_day_with_what_they_overlap(caldav, radicale_server):
    book(at(MON, 10))
    radicale_server.http.put(f"{caldav.url}a.ics", content=calendar_file(event("a", at(MON, 9, 30))))
    sync_calendars()

    blocks = Week(MONDAY).days[MON].blocks

    assert [(b.kind, b.hours, b.lane, b.lanes) for b in blocks] == [
        ("busy", "09:30–10:30", 0, 2),
        ("meeting", "10:00–10:30", 1, 2),
    ]


def test_the_week_needs_a_login_the_permission_and_a_real_day(client, viewer):
    assert week_page(client).status_code == 302
    client.force_login(viewer)
    assert week_page(client, "0001-01-01").status_code == week_page(client, "soon").status_code == 404
    viewer.groups.clear()
    assert week_page(client).status_code == 403


def test_a_meeting_cannot_be_changed_behind_its_attendees_back(client, owner):
    page = reverse("admin:scheduling_meeting_change", args=[book(at(MON, 10)).pk])
    client.force_login(owner)

    assert client.get(page).status_code == 200
    assert client.post(page).status_code == 403


def test_the_settings_open_on_the_hours_that_already_apply(client, owner):
    client.force_login(owner)

    page = client.get(reverse("admin:scheduling_calendar_changelist"), follow=True)

    assert "Turn the feed on" in page.text
    assert [str(hours) for hours in OpeningHours.objects.all()][::4] == [
        "Monday 09:00–18:00",
        "Friday 09:00–18:00",
    ]


def test_the_feed_lists_booked_meetings_without_a_login_at_its_current_address_only(client):
    kept, cancelled = book(at(MON, 10)), book(at(TUE, 10))
    book(None, kind=Kind.CANCEL, meeting_id=cancelled.pk)
    feed.renew()
    address = feed.address()

    assert [e["uid"] for e in icalendar.Calendar.from_ical(client.get(address).text).events] == [
        str(kept.uid)
    ]
    feed.renew()
    assert client.get(address).status_code == 404
    address = feed.address()
    feed.turn_off()
    assert client.get(address).status_code == 404


def test_only_an_owners_post_turns_the_feed_on(client, staff, owner):
    switch = reverse("admin:scheduling_calendar_feed")
    client.force_login(staff)
    assert client.post(switch).status_code == 403
    client.force_login(owner)
    assert client.get(switch).status_code == 405
    assert feed.address() == ""

    page = client.post(switch, follow=True)
    assert feed.address().endswith(".ics")
    assert feed.address() in page.text


def test_a_calendar_is_tried_before_it_is_saved_and_its_secrets_are_never_shown(client, owner, caldav):
    page = reverse("admin:scheduling_externalcalendar_change", args=[caldav.pk])
    form = {"name": "Renamed", "kind": "caldav", "username": caldav.username, "active": "on"}
    client.force_login(owner)

    shown = client.get(page).text
    assert caldav.url not in shown
    assert caldav.password not in shown
    assert "answered 401" in client.post(page, form | {"password": "mistyped"}).text
    assert client.post(page, form).status_code == 302
    saved = ExternalCalendar.objects.get()
    assert (saved.name, saved.url, saved.password) == ("Renamed", caldav.url, caldav.password)


def test_coming_meetings_follow_to_another_calendar(client, owner, caldav, radicale_server):
    meeting = book(at(MON, 10))
    other = f"{caldav.url.rstrip('/')}-other/"
    radicale_server.http.request("MKCALENDAR", other)
    form = {"name": "Work", "kind": "caldav", "url": other, "username": caldav.username}
    client.force_login(owner)

    page = reverse("admin:scheduling_externalcalendar_change", args=[caldav.pk])
    client.post(page, form | {"active": "on", "receives_meetings": "on"})
    sync_calendars()

    assert str(meeting.uid) in radicale_server.http.get(other).text


def test_meetings_are_written_to_one_calendar_only(client, owner, caldav):
    form = {"name": "Second", "kind": "caldav", "url": caldav.url, "receives_meetings": "on"}
    client.force_login(owner)

    assert "already written" in client.post(reverse("admin:scheduling_externalcalendar_add"), form).text


def test_the_owner_edits_hours_and_holidays_and_a_backward_row_is_refused(client, owner):
    client.force_login(owner)
    page = reverse("admin:scheduling_calendar_change", args=[Calendar.objects.create().pk])
    form = {"length_minutes": 45, "buffer_minutes": 0, "notice_hours": 2, "hold_hours": 48}
    for rows in ("hours", "closed_days"):
        form |= {f"{rows}-TOTAL_FORMS": 1, f"{rows}-INITIAL_FORMS": 0}
    form |= {"hours-0-weekday": TUE, "hours-0-opens": "10:00", "closed_days-0-first": MONDAY}

    assert "must end after they begin" in client.post(page, form | {"hours-0-closes": "09:00"}).text
    client.post(page, form | {"hours-0-closes": "11:00"})

    assert free_slots(at(MON, 0), at(6, 0)) == [at(TUE, 10)]
