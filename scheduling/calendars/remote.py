"""Requests to a connected calendar: a plain download for ICS, and the little of CalDAV that we need."""

from base64 import b64encode
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree
from django.utils.translation import gettext as _

from config.errors import MailroomError
from scheduling.models import ExternalCalendar
from scheduling.periods import Period

LIMIT_BYTES = 20 * 2**20
SECONDS = 20
GONE = (404, 410)

DAV, CALDAV = "{DAV:}", "{urn:ietf:params:xml:ns:caldav}"
XML = {"Content-Type": "application/xml; charset=utf-8"}
RESOURCE_TYPE = '<propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>'
EVENTS_BETWEEN = """<c:calendar-query xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
<d:prop><c:calendar-data/></d:prop>
<c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
<c:time-range start="{start:%Y%m%dT%H%M%SZ}" end="{end:%Y%m%dT%H%M%SZ}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""


def download(calendar: ExternalCalendar, period: Period) -> list[bytes]:
    """iCalendar objects that hold at least every event of the period."""
    if calendar.kind == ExternalCalendar.Kind.ICS:
        return [_request(calendar, "GET")]
    # An account's address answers the query below with no events, which would read as "all free".
    about = _request(calendar, "PROPFIND", body=RESOURCE_TYPE, headers={**XML, "Depth": "0"})
    if not _texts(about, f"{CALDAV}calendar"):
        raise MailroomError(_("This address is not a CalDAV calendar. Give the address of one calendar."))
    query = EVENTS_BETWEEN.format(start=period.start, end=period.end)
    events = _request(calendar, "REPORT", body=query, headers={**XML, "Depth": "1"})
    return [text.encode() for text in _texts(events, f"{CALDAV}calendar-data")]


def put(calendar: ExternalCalendar, name: str, ics: str) -> None:
    _request(calendar, "PUT", name=name, body=ics, headers={"Content-Type": "text/calendar; charset=utf-8"})


def delete(calendar: ExternalCalendar, name: str) -> None:
    from knowledge.fetch import FetchError

    try:
        _request(calendar, "DELETE", name=name)
    except FetchError as error:
        if error.status not in GONE:
            raise


def _request(
    calendar: ExternalCalendar,
    method: str,
    *,
    name: str = "",
    body: str = "",
    headers: dict[str, str] | None = None,
) -> bytes:
    from knowledge.fetch import fetch  # httpx stays out of the web process until it is needed

    headers = dict(headers or {})
    if calendar.username:
        login = b64encode(f"{calendar.username}:{calendar.password}".encode()).decode()
        headers["Authorization"] = f"Basic {login}"
    url = f"{calendar.url.rstrip('/')}/{name}" if name else calendar.url
    return fetch(
        url, limit_bytes=LIMIT_BYTES, method=method, body=body.encode(), headers=headers, seconds=SECONDS
    ).content


def _texts(answer: bytes, tag: str) -> list[str]:
    problem = MailroomError(_("The server's answer is not CalDAV."))
    try:
        root = ElementTree.fromstring(answer)
    except (ParseError, DefusedXmlException) as error:
        raise problem from error
    if root.tag != f"{DAV}multistatus":
        raise problem
    return [element.text or "" for element in root.iter(tag)]
