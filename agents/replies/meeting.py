"""The part of a reply that speaks of a meeting. Every time in it is written by code."""

from datetime import datetime
from zoneinfo import ZoneInfo

from babel.dates import format_datetime, get_timezone_location
from babel.units import format_unit
from django.urls import reverse

from agents.gaps import gap
from agents.scheduler.case import Case, Situation
from agents.scheduler.grammar.zones import zone_named
from agents.state import Fact, MeetingFinding, Section
from knowledge import languages
from knowledge.wording import Phrases

FOR_A_PERSON = (Situation.NO_SLOTS, Situation.UNREACHABLE)
ASKS_WHICH = (Situation.WHICH_TO_MOVE, Situation.WHICH_TO_CANCEL)


def compose(finding: MeetingFinding, phrases: Phrases) -> Section:
    case = Case.of(finding)
    if case.situation in FOR_A_PERSON:
        return Section(text=gap(phrases(f"meeting.{case.situation}")), facts=[], notices=[])
    writer = _Writer(case, phrases)
    slots = [datetime.fromisoformat(slot) for slot in finding["slots"]]
    listed = case.meetings if case.situation in ASKS_WHICH else slots if finding["intent"] == "offer" else []
    named = {
        "when": case.refused if listed else next(iter(slots or case.meetings), None),
        "old": next(iter(case.meetings), None),
    }
    values = {name: writer.moment(moment) for name, moment in named.items() if moment}
    paragraphs = [phrases(f"meeting.{case.situation}", **values)]
    if listed:
        paragraphs.append(
            "\n".join(phrases("meeting.line", when=_capitalised(writer.moment(m))) for m in listed)
        )
    if finding["intent"] == "offer":
        paragraphs.append(phrases("meeting.choose" if len(slots) > 1 else "meeting.choose_one"))
    elif finding["intent"] in ("book", "move") and (particulars := writer.particulars()):
        paragraphs.append(particulars)
    return Section(
        text="\n\n".join(paragraphs), facts=[*map(writer.fact, slots or case.meetings)], notices=[]
    )


class _Writer:
    def __init__(self, case: Case, phrases: Phrases) -> None:
        self.case, self.phrases = case, phrases
        self.shop_zone = ZoneInfo(case.shop_zone)
        self.locale = languages.locale(phrases.language)
        written = languages.words("times", phrases.language)["written"]
        self.patterns = written.copy()
        for regional in written.get("regional", []):
            if case.shop_zone.startswith(tuple(regional["zones"])):
                self.patterns |= regional

    def moment(self, moment: datetime) -> str:
        """On the shop's clock, named when the customer may be on another; and on theirs, if known."""
        ours = moment.astimezone(self.shop_zone)
        text = self._day_and_hour(ours)
        if self.case.customers_zone:
            theirs = moment.astimezone(zone_named(self.case.customers_zone))
            if theirs.utcoffset() == ours.utcoffset():
                return text
            hour = self._hour(theirs) if theirs.date() == ours.date() else self._day_and_hour(theirs)
            return self.phrases("meeting.in_both_zones", when=text, place=self._place(), theirs=hour)
        if self.case.writes_from_elsewhere:
            return self.phrases("meeting.in_our_zone", when=text, place=self._place())
        return text

    def particulars(self) -> str:
        """The place, and the length if it is the customer's own: the approver sees here what is booked."""
        lines = [self.phrases("meeting.location", location=self.case.location)] if self.case.location else []
        if minutes := self.case.minutes:
            count, unit = (minutes, "duration-minute") if minutes % 60 else (minutes // 60, "duration-hour")
            lines.append(self.phrases("meeting.length", length=format_unit(count, unit, locale=self.locale)))
        return "\n".join(lines)

    def fact(self, moment: datetime) -> Fact:
        ours = moment.astimezone(self.shop_zone)
        week = f"{reverse('admin:scheduling_meeting_week')}?day={ours.date()}"
        return Fact(kind="time", label=self._day_and_hour(ours), detail=self.case.shop_zone, url=week)

    def _day_and_hour(self, local: datetime) -> str:
        distant = abs((local - self.case.written).days) > 180
        day = self._formatted(local, "day_and_year" if distant else "day")
        at: str = self.patterns["at_one" if local.hour == 1 else "at"]
        return at.format(day=day, hour=self._hour(local))

    def _hour(self, local: datetime) -> str:
        return self._formatted(local, "minute" if local.minute else "hour")

    def _formatted(self, local: datetime, pattern: str) -> str:
        return format_datetime(local.replace(tzinfo=None), self.patterns[pattern], locale=self.locale)

    def _place(self) -> str:
        key = self.case.shop_zone
        if "/" not in key or key.startswith("Etc/"):
            return key
        usual = self.patterns.get("places", {}).get(key)
        return usual or get_timezone_location(self.shop_zone, locale=self.locale, return_city=True)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
