"""Everything that one text asks of the calendar."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Literal
from zoneinfo import ZoneInfo

from agents.scheduler.grammar import zones
from agents.scheduler.grammar.days import Days, Today
from agents.scheduler.grammar.lending import completed, lend_day_of_an_aside, lend_refused_day
from agents.scheduler.grammar.lengths import length_asked, shift_asked
from agents.scheduler.grammar.mentions import Mention
from agents.scheduler.grammar.roles import Context, Role
from agents.scheduler.grammar.second_opinion import roles_in
from agents.scheduler.grammar.tokens import Token, Tokens, tokenize
from agents.scheduler.grammar.windows import Window
from knowledge import languages

# Where English is written with the month first.
MONTH_FIRST_OFFSETS = (timedelta(hours=-10), timedelta(hours=-3))


@dataclass(frozen=True)
class Request:
    wanted: list[Window] = field(default_factory=list)
    ruled_out: list[Window] = field(default_factory=list)
    existing: list[Window] = field(default_factory=list)
    verb: Literal["move", "cancel"] | None = None
    instead: bool = False  # a time in place of another, with no word for moving
    sooner: bool = False  # the meeting is to be brought forward
    shift: int | None = None  # the minutes by which it is to move
    several: bool = False  # the customer left the choice to us
    pick: int | None = None  # among the times offered: 1 is the first and -1 the last
    minutes: int | None = None  # how long the meeting is to be
    agrees: bool = False
    refuses: bool = False
    by_a_holiday: bool = False  # “after Easter”, whose date is not known here
    zone: str | None = None  # the customer's, when they said
    zone_named: bool = False  # the times say whose clock they are on
    zone_guessed: bool = False  # "my time", with only the Date header to go by

    @property
    def moment(self) -> datetime | None:
        """The one definite time asked for."""
        moments = {window.moment for window in self.wanted} - {None}
        return moments.pop() if len(moments) == 1 and not self.several else None

    @property
    def is_empty(self) -> bool:
        return not (self.wanted or self.ruled_out or self.existing or self.verb)


@dataclass(frozen=True)
class Setting:
    """What a text is read against."""

    language: str
    written: datetime  # with the sender's own UTC offset
    shop_zone: ZoneInfo
    known_zone: str | None = None  # the customer's, from an earlier mail
    week_discussed: date | None = None


def read(text: str, setting: Setting) -> Request:
    tokens = tokenize(text, setting.language)
    context = Context(tokens)
    found = context.with_zones
    by_role: dict[Role, list[Mention]] = {role: [] for role in Role}
    for mention, role in zip(context.mentions, roles_in(context), strict=True):
        by_role[Role.ASKED if role is Role.NAMED else role].append(mention)
    reader = _Reader(setting, tokens, found)
    existing = [reader.window(mention) for mention in completed(by_role[Role.EXISTING], context)]
    asked = _uncorrected(completed(by_role[Role.ASKED], context), context)
    words = context.free_words()
    sooner = any(word.has("sooner") for word in words)
    if existing and existing[0].one_day and (old_day := existing[0].days.first):
        reader.week_discussed = old_day
        if sooner and any((reader.window(mention).days.first or old_day) > old_day for mention in asked):
            reader.week_discussed = None
    lend_refused_day(by_role[Role.RULED_OUT], asked)
    if not any(window.one_day for window in existing):
        lend_day_of_an_aside(by_role[Role.ASIDE], asked)
    wanted = [(mention, reader.window(mention)) for mention in asked]
    wanted = wanted or [(mention, reader.window(mention).doubted()) for mention in by_role[Role.PERHAPS]]
    wanted = _still_ahead(wanted, setting)
    replaces = bool(existing and wanted) and not any(word.has("besides") for word in words)
    return Request(
        wanted=[window for _, window in _narrowed(wanted, context)],
        ruled_out=[reader.window(mention).in_any_week() for mention in by_role[Role.RULED_OUT]],
        existing=existing,
        verb="move" if context.moves else "cancel" if context.cancels else None,
        instead=replaces or any(word.has("instead", "instead_of") for word in words),
        sooner=sooner,
        shift=shift_asked(context),
        several=_leaves_a_choice(wanted, context),
        pick=_pick(tokens, context),
        minutes=length_asked(context) or next((w.minutes for _, w in wanted if w.minutes), None),
        agrees=any(word.has("agree") for word in words),
        refuses=any(word.has("cannot") for word in words),
        by_a_holiday=_counts_from_a_holiday(tokens),
        zone=reader.customers_zone,
        zone_named=any("zone" in mention.said for mention in found),
        zone_guessed=reader.zone_guessed,
    )


class _Reader:
    """Turns mentions into windows, once the zone and the day of writing are settled."""

    def __init__(self, setting: Setting, tokens: Tokens, found: list[Mention]) -> None:
        self.setting, self.week_discussed = setting, setting.week_discussed
        said = [mention.said["zone"] for mention in found if "zone" in mention.said]
        named = [zone for zone in said if zone not in (zones.MINE, zones.THE_SHOPS)]
        foreign = [zone for zone in named if zone != setting.shop_zone.key]
        self.customers_zone = next(iter(foreign), None) or _home(tokens) or setting.known_zone
        self.zone_guessed = False
        if zones.MINE in said and self.customers_zone is None:
            self.customers_zone = next(iter(named), None) or self._zone_of_the_header(tokens)
        # A zone named anywhere in the mail holds for the times that name none.
        self._usual = next(iter(said), zones.THE_SHOPS)

    def window(self, mention: Mention) -> Window:
        name = mention.said.get("zone", self._usual)
        shops = self.setting.shop_zone.key
        zone = {zones.MINE: self.customers_zone or shops, zones.THE_SHOPS: shops}.get(name, name)
        today = self._today(self.setting.written.astimezone(zones.zone_named(zone)).date())
        said = mention.said.copy()
        days = today.days(said)
        if days.contradictory and mention.doubts("weekday"):
            del said["weekday"]
        elif days.contradictory and mention.doubts("day") and not mention.has_hour:
            del said["day"]
        window = Window.of(said, today.days(said), zone)
        return window.doubted() if "borrowed" in said else window

    def _today(self, in_zone: date) -> Today:
        written = self.setting.written
        either_order = bool(languages.words("times", self.setting.language)["month_first"])
        offset = written.utcoffset() or timedelta()
        in_the_americas = MONTH_FIRST_OFFSETS[0] <= offset < MONTH_FIRST_OFFSETS[1]
        # "Tomorrow" is the writer's tomorrow, but many mail services write every date in UTC.
        day = written.date() if offset else in_zone
        return Today(day, either_order and in_the_americas, either_order, self.week_discussed)

    def _zone_of_the_header(self, tokens: Tokens) -> str:
        """A place with the Date header's offset, as in a signature, also knows when its clocks change."""
        written = self.setting.written
        places = [
            token.meanings["place"] for token in tokens if token.has("place") and token.raw[0].isupper()
        ]
        for name in (*places, self.setting.shop_zone.key):
            if written.astimezone(zones.zone_named(name)).utcoffset() == written.utcoffset():
                return name
        self.zone_guessed = True
        return zones.offset_name(written)


def _home(tokens: Tokens) -> str | None:
    for index, token in enumerate(tokens):
        place = tokens.at(tokens.skip(index + 1, "filler"))
        if token.has("based_in") and place.has("place"):
            return place.meanings["place"]
    return None


def _counts_from_a_holiday(tokens: Tokens) -> bool:
    return any(
        token.has("after", "since", "before")
        and any(word.has("holiday") for word in tokens[index : index + 4])
        for index, token in enumerate(tokens)
    )


def _uncorrected(found: list[Mention], context: Context) -> list[Mention]:
    corrected = [
        first for first, second in pairwise(found) if second.has_hour and context.is_corrected(first, second)
    ]
    return [mention for mention in found if mention not in corrected]


def _still_ahead(wanted: list[tuple[Mention, Window]], setting: Setting) -> list[tuple[Mention, Window]]:
    """Days gone by are history, unless one is all that the mail asks for."""
    today = setting.written.date() - timedelta(days=1)
    ahead = [pair for pair in wanted if (pair[1].days.last or date.max) >= today]
    return ahead or [pair for pair in wanted if pair[1].moment]


def _narrowed(wanted: list[tuple[Mention, Window]], context: Context) -> list[tuple[Mention, Window]]:
    """Drops “next week” when the mail goes on to name a day of it."""

    def narrows(inner: Days, outer: Days) -> bool:
        if not (inner.first and inner.last and outer.first) or (inner.first, inner.last) == (
            outer.first,
            outer.last,
        ):
            return False
        return outer.first <= inner.first and inner.last <= (outer.last or date.max)

    kept = []
    for mention, window in wanted:
        if context.is_alternative(mention) or not any(
            narrows(other.days, window.days) for _, other in wanted
        ):
            outer = next((other for _, other in wanted if narrows(window.days, other.days)), None)
            if outer and not window.names_hours:
                window = replace(window, at=outer.at, since=outer.since, until=outer.until)
            kept.append((mention, window))
    return kept


def _leaves_a_choice(wanted: list[tuple[Mention, Window]], context: Context) -> bool:
    """“Tuesday at 3 or Wednesday morning”. A vague fallback in a later sentence does not count."""
    definite = {mention.sentence for mention, window in wanted if window.moment}
    return any(
        window.moment is None and mention.sentence in definite and context.is_alternative(mention)
        for mention, window in wanted
    )


def _pick(tokens: Tokens, context: Context) -> int | None:
    picks = []
    for index, token in enumerate(tokens):
        before, after = tokens.at(index - 1), tokens.at(index + 1)
        if (pick := _ordinal(before, token, after, tokens.at(index + 2))) and not context.refuses_at(index):
            picks.append(pick)
    if len(set(picks)) == 1:
        return picks[0]
    return 1 if not picks and any(word.has("any") for word in context.free_words()) else None


def _ordinal(before: Token, token: Token, after: Token, next_after: Token) -> int | None:
    if token.has("ordinal"):
        alone = after.has("stop", "comma", "pause", "suits", "agree", "filler", "or") and not after.has("of")
        short = after.has("small") or (not after.meanings and len(after.text) <= 4)
        alone = alone or (short and next_after.has("suits", "agree"))
        # "A segunda" is the second; "na segunda" and "segunda" are Monday.
        if token.has("weekday"):
            alone = alone and before.has("to")
        return token.number("ordinal") if after.has("option") or (alone and before.has("filler")) else None
    if token.has("number") and 1 <= token.number("number") <= 3:
        numbered = before.has("option") and not after.has("meridiem", "hour")
        nth = after.joined and not after.has("stop", "comma") and next_after.has("option")
        bare = token.has("digits") and before.has("stop", "maybe_day") and after.has("stop", "comma")
        return token.number("number") if numbered or nth or bare else None
    return None
