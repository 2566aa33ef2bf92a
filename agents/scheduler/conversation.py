"""Reads a mail together with what went before it: times we offered, and mails not yet answered."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from agents.scheduler.grammar import request as grammar
from agents.scheduler.grammar.request import Request, Setting
from agents.scheduler.grammar.windows import Window
from agents.scheduler.planning import window_at
from agents.state import Mail, Reading, Turn


@dataclass(frozen=True)
class Conversation:
    request: Request
    earlier: Request  # the request that our last reply answered
    offered: list[datetime]  # by our last reply


def read(mail: Mail, reading: Reading, shop_zone: ZoneInfo) -> Conversation:
    request, earlier = Request(), Request()
    offered: list[datetime] = []
    latest = Turn(ours=False, text=mail["text"], date=mail["date"], answered=False, skus=[], offered=[])
    for turn in (*mail["history"], latest):
        if turn["ours"]:
            offered, earlier = [datetime.fromisoformat(slot) for slot in turn["offered"]], request
            request = Request(zone=earlier.zone)
            if offered:  # while we are only offering times, what they said about the meeting still holds
                request = replace(
                    request,
                    ruled_out=earlier.ruled_out,
                    existing=earlier.existing,
                    verb=earlier.verb,
                    minutes=earlier.minutes,
                )
            continue
        written = datetime.fromisoformat(turn["date"])
        setting = Setting(reading["language"], written, shop_zone, request.zone, _week_of(offered))
        said = grammar.read(turn["text"], setting)
        if turn is latest:
            said = _with_hints(said, mail, reading, setting)
        request = _after(request, _among(said, offered, shop_zone.key) if offered else said)
    return Conversation(request, earlier, offered)


def _with_hints(said: Request, mail: Mail, reading: Reading, setting: Setting) -> Request:
    """The subject of a first mail may hold the time, or its day. A chat model's reading comes last."""
    if not mail["history"] and said.moment is None and not said.several:
        subject = grammar.read(mail["subject"], replace(setting, known_zone=said.zone))
        agree = subject.moment and said.wanted and all(window.fits(subject.moment) for window in said.wanted)
        said = _after(subject, replace(said, wanted=[]) if agree else said)
    if said.is_empty and said.pick is None and (hint := reading.get("when")):
        hinted = grammar.read(hint, setting)
        said = replace(said, wanted=[window.doubted() for window in hinted.wanted], several=hinted.several)
    return said


def _after(first: Request, second: Request) -> Request:
    """A later mail corrects an earlier one, and keeps what it does not speak of."""
    wanted = second.wanted or ([] if second.verb or (second.refuses and second.is_empty) else first.wanted)
    if len(first.wanted) == 1 and first.wanted[0].one_day:
        wanted = [
            window if _names_days(window) else replace(window, days=first.wanted[0].days) for window in wanted
        ]
    taken_back = [
        window for window in wanted if (at := window.moment) and any(w.fits(at) for w in second.ruled_out)
    ]
    return replace(
        second,
        wanted=wanted if second.wanted else [window for window in wanted if window not in taken_back],
        ruled_out=[*first.ruled_out, *second.ruled_out],
        existing=second.existing or first.existing,
        verb=second.verb or first.verb,
        several=second.several if second.wanted else first.several,
        minutes=second.minutes or first.minutes,
        zone=second.zone or first.zone,
        zone_guessed=second.zone_guessed or first.zone_guessed,
    )


def _among(said: Request, offered: list[datetime], shop_zone: str) -> Request:
    """Reads “the second one” and “Thursday works” as the offered time that they point at."""
    fitting = [slot for slot in offered if any(_points_at(window, slot, said.zone) for window in said.wanted)]
    # In Portuguese, "a segunda" is a pick and also reads as Monday.
    only_a_day = all(window.days.floating and not window.names_hours for window in said.wanted)
    if said.pick and said.pick <= len(offered) and (only_a_day or fitting):
        picked = offered[said.pick - 1 if said.pick > 0 else -1]
        fitting = [picked] if only_a_day or picked in fitting else fitting
    elif not said.wanted and said.agrees and not said.refuses:
        fitting = [slot for slot in offered if not any(window.fits(slot) for window in said.ruled_out)]
    if fitting:
        return replace(said, wanted=[window_at(slot, shop_zone) for slot in fitting], several=False)
    if len({slot.date() for slot in offered}) == 1:
        day = window_at(offered[0], shop_zone).days
        said = replace(said, wanted=[w if _names_days(w) else replace(w, days=day) for w in said.wanted])
    if said.refuses:
        return replace(said, ruled_out=[*said.ruled_out, *(window_at(slot, shop_zone) for slot in offered)])
    return said


def _points_at(window: Window, slot: datetime, customers_zone: str | None) -> bool:
    """We listed each time in both zones, so they may be quoting either."""
    zones = {window.zone, customers_zone or window.zone}
    return any(replace(window.in_any_week(), zone=zone).fits(slot) for zone in zones)


def _names_days(window: Window) -> bool:
    return window.days.first is not None or len(window.days.weekdays) < 7


def _week_of(offered: list[datetime]) -> date | None:
    mondays = {slot.date() - timedelta(days=slot.weekday()) for slot in offered}
    return mondays.pop() if len(mondays) == 1 else None
