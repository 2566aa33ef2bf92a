"""Free times and booked meetings, through the MCP server's read-only tools."""

from datetime import datetime, time, timedelta
from itertools import groupby
from typing import Any

from babel.dates import format_date
from django.utils import timezone

from agents.ask import Citation
from agents.ask.evidence import Evidence, say
from agents.scheduler.grammar.request import Setting, read
from agents.scheduler.grammar.windows import Window
from knowledge import languages
from knowledge.models import Shop

DAYS_SHOWN = 5
MEETINGS_SHOWN = 30


def free_times(when: str, language: str) -> Evidence:
    windows = _windows(when, language)
    found = _call("find_free_slots", _span(windows) | {"limit": 2000})
    slots = [slot for slot in map(datetime.fromisoformat, found["slots"]) if _is_asked(slot, windows)]
    lines = [
        f"- {_day(same_day[0], language)}: {', '.join(f'{slot:%H:%M}' for slot in same_day)}"
        for same_day in (list(group) for _date, group in groupby(slots, key=datetime.date))
    ]
    if not lines:
        return _from_calendar([say(language, "no_free_times")], language)
    return _from_calendar(
        [say(language, "free_times", zone=found["time_zone"]), *lines[:DAYS_SHOWN]], language
    )


def meetings(when: str, language: str) -> Evidence:
    windows = _windows(when, language)
    agenda = _call("list_meetings", _span(windows))
    lines = [
        f"- {_day(start, language)}, {start:%H:%M}: {meeting['name'] or meeting['attendee']}"
        + (f" ({meeting['subject']})" if meeting["subject"] else "")
        for meeting in agenda["meetings"]
        if _is_asked(start := datetime.fromisoformat(meeting["start"]), windows)
    ]
    if not lines:
        return _from_calendar([say(language, "no_meetings")], language)
    more = [say(language, "more", count=len(lines) - MEETINGS_SHOWN)] if len(lines) > MEETINGS_SHOWN else []
    heading = say(language, "meetings", zone=agenda["time_zone"])
    return _from_calendar([heading, *lines[:MEETINGS_SHOWN], *more], language)


def _call(tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    # Imported here because it takes a second, and most questions are not about the calendar.
    from agents.mcp import client

    assert tool in client.READ_ONLY_TOOLS
    return client.call(tool, arguments)


def _windows(when: str, language: str) -> list[Window]:
    zone = Shop.current().zone
    request = read(
        when, Setting(language=language, written=timezone.localtime(timezone=zone), shop_zone=zone)
    )
    return request.wanted or request.existing


def _span(windows: list[Window]) -> dict[str, Any]:
    starts = [datetime.combine(w.days.first, time.min, w.tzinfo) for w in windows if w.days.first]
    ends = [
        datetime.combine(w.days.last, time.min, w.tzinfo) + timedelta(days=1) for w in windows if w.days.last
    ]
    bounds = {"start": min(starts, default=None), "end": max(ends, default=None)}
    return {name: moment.isoformat() for name, moment in bounds.items() if moment}


def _is_asked(moment: datetime, windows: list[Window]) -> bool:
    return not windows or any(window.fits(moment) for window in windows)


def _day(moment: datetime, language: str) -> str:
    return format_date(moment, "full", locale=languages.locale(language))


def _from_calendar(lines: list[str], language: str) -> Evidence:
    return Evidence("\n".join(lines), sources=[Citation(label=say(language, "calendar"), url="")])
