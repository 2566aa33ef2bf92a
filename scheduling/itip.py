"""Our meetings as iCalendar: invitations (RFC 5546), the copy for CalDAV, and the feed."""

from collections.abc import Iterable
from datetime import UTC
from typing import Literal

import icalendar

from knowledge.models import Shop
from knowledge.wording import Phrases
from scheduling.models import Calendar, Meeting

# iTIP needs an organizer, even before the owner has given the shop an address.
UNNAMED_ORGANIZER = "mailroom@localhost"


def method(meeting: Meeting) -> Literal["REQUEST", "CANCEL"]:
    return "CANCEL" if meeting.status == Meeting.Status.CANCELLED else "REQUEST"


def invitation(meeting: Meeting) -> str:
    shop = Shop.current()
    title = Phrases(meeting.language)("meeting.title", name=shop.name or shop.address)
    event = _event(meeting, title, Calendar.current().location)
    event.add("organizer", _address(shop.address or UNNAMED_ORGANIZER, shop.name))
    attendee = _address(meeting.attendee, meeting.name)
    attendee.params["ROLE"] = "REQ-PARTICIPANT"
    if method(meeting) == "REQUEST":
        attendee.params.update({"PARTSTAT": meeting.response, "RSVP": "TRUE"})
    event.add("attendee", attendee)
    if meeting.subject:
        event.add("description", meeting.subject)
    return _serialised([event], {"method": method(meeting)})


def shop_copy(meetings: Iterable[Meeting], *, name: str = "") -> str:
    """For the shop's own calendar. It names no attendee, or a CalDAV server would invite them again."""
    phrases, location = Phrases(Shop.current().language), Calendar.current().location
    events = []
    for meeting in meetings:
        event = _event(meeting, phrases("meeting.title", name=meeting), location)
        event.add("description", f"{meeting.attendee}\n{meeting.subject}".strip())
        events.append(event)
    return _serialised(events, {"x-wr-calname": name} if name else {})


def _event(meeting: Meeting, title: str, location: str) -> icalendar.Event:
    event = icalendar.Event()
    event.add("uid", str(meeting.uid))
    event.add("sequence", meeting.sequence)
    event.add("dtstamp", meeting.updated_at.astimezone(UTC))
    event.add("dtstart", meeting.start.astimezone(UTC))
    event.add("dtend", meeting.end.astimezone(UTC))
    event.add("summary", title)
    event.add("status", "CANCELLED" if meeting.status == Meeting.Status.CANCELLED else "CONFIRMED")
    if location:
        event.add("location", location)
    return event


def _address(email: str, name: str) -> icalendar.vCalAddress:
    address = icalendar.vCalAddress(f"mailto:{email}")
    if name:
        address.params["CN"] = name
    return address


def _serialised(events: list[icalendar.Event], properties: dict[str, str]) -> str:
    calendar = icalendar.Calendar()
    for key, value in {"version": "2.0", "prodid": "-//Mailroom//Meetings//EN", **properties}.items():
        calendar.add(key, value)
    for event in events:
        calendar.add_component(event)
    return bytes(calendar.to_ical()).decode()
