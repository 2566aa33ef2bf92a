"""Chooses which free times to offer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import chain, filterfalse, zip_longest

from agents.scheduler.case import Case
from agents.scheduler.grammar.windows import Window
from agents.scheduler.grammar.zones import zone_named

COUNT = 3
WAKING_HOURS = range(8, 20)
# How far through a day's free times each offer lies, so that they differ in hour as well as in day.
PLACES_IN_THE_DAY = (0.15, 0.65, 0.35)
ON_THE_SAME_DAY = 2
APART = timedelta(hours=1)


def choose(free: Sequence[datetime], case: Case) -> list[datetime]:
    """What was asked for, then what is nearest to it, and never what was ruled out. In order of time."""
    allowed = list(free)
    for window in case.ruled_out:
        allowed = list(filterfalse(window.fits, allowed))
    chosen: list[datetime] = []
    for slot in _best_first(allowed, case):
        if slot not in chosen:
            chosen.append(slot)
        if len(chosen) == COUNT:
            break
    return sorted(chosen)


def _best_first(free: list[datetime], case: Case) -> Iterator[datetime]:
    wanted = case.wanted
    yield from (slot for moment in (window.moment for window in wanted) for slot in free if slot == moment)
    yield from _spread([slot for slot in free if any(window.fits(slot) for window in wanted)], case)
    yield from _in_turns([_around(window, free) for window in wanted if window.at is not None])
    since = min((_first_moment(window) for window in wanted if window.days.first), default=case.written)
    later = [slot for slot in free if slot >= since]
    yield from _spread([slot for slot in later if any(window.fits_hour(slot) for window in wanted)], case)
    yield from _spread([slot for slot in later if any(window.fits_day(slot) for window in wanted)], case)
    yield from _spread(later, case)
    yield from reversed(free)


def _around(window: Window, free: list[datetime]) -> Iterator[datetime]:
    """The nearest hours of the day that was asked for, then the nearest hour on each day after it."""
    at = window.at
    assert at is not None

    def distance(slot: datetime) -> timedelta:
        return abs(slot - datetime.combine(slot.astimezone(window.tzinfo).date(), at, window.tzinfo))

    if window.one_day:
        yield from sorted(filter(window.fits_day, free), key=distance)[:ON_THE_SAME_DAY]
    since = _first_moment(window) if window.days.first else None
    later = [slot for slot in free if since is None or slot >= since]
    yield from (min(slots, key=distance) for slots in _by_day(later))


def _spread(slots: list[datetime], case: Case) -> Iterator[datetime]:
    """A time on each of the first days; then more on those days, an hour apart if they can be."""
    if case.customers_zone:
        zone = zone_named(case.customers_zone)
        slots = [slot for slot in slots if slot.astimezone(zone).hour in WAKING_HOURS] or slots
    days = _by_day(slots)[:COUNT]
    chosen: list[datetime] = []
    for turn, place in enumerate(PLACES_IN_THE_DAY if days else ()):
        day = [slot for slot in days[turn % len(days)] if all(abs(slot - other) >= APART for other in chosen)]
        if day := [slot for slot in day if slot.minute == 0] or day:
            chosen.append(day[int(place * len(day))])
    return chain(chosen, slots)


def _by_day(slots: list[datetime]) -> list[list[datetime]]:
    days: dict[date, list[datetime]] = defaultdict(list)
    for slot in slots:
        days[slot.date()].append(slot)
    return list(days.values())


def _in_turns(lists: list[Iterator[datetime]]) -> Iterator[datetime]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _first_moment(window: Window) -> datetime:
    assert window.days.first
    return datetime.combine(window.days.first, time(), window.tzinfo)
