"""A mail's label says which products it asks for. This works out in which of its phrases."""

from dataclasses import dataclass

from benchmarks.matcher.corpus import NOT_SOLD, NOTHING, SEVERAL, Case, Wanted
from knowledge.catalogue.candidates import Place
from knowledge.catalogue.choosing import are_twins, is_weighed, rows_of
from knowledge.catalogue.fitting import FIRM, Fit
from knowledge.catalogue.request import Request
from knowledge.catalogue.scorer import STAGES
from knowledge.catalogue.signs import Signs

SUPPORTED = 1.2

Pair = tuple[Place, Fit, Signs]
Claims = dict[Place, set[str]]


@dataclass
class Lesson:
    """One phrase. Any of `right` will do, or with `evenly` each of them is as likely as the others."""

    rows: list[Signs]
    right: list[bool]  # for each row, and then for asking nothing
    evenly: bool


def lessons_of(case: Case) -> dict[str, list[Lesson]]:
    parsed, wanted = case.parsed(), case.wanted
    mail = Request(parsed).candidates
    places = [place for place in mail.places if is_weighed(place) and not place.phrase.refused]
    marks = {place: [case.mark_of(word, parsed) for word in place.phrase.words] for place in places}
    marked = {place: {mark.product for mark in marks[place] if mark and not mark.counts} for place in places}
    rows = {stage: {place: rows_of(place, mail, stage) for place in places} for stage in STAGES}
    pairs = [(place, *pair) for place in places for pair in zip(*rows["meaning"][place], strict=False)]
    claims = _claims(marked, pairs, wanted)
    if wanted == SEVERAL and not claims:
        return {}
    return {stage: [_lesson(p, *rows[stage][p], claims, wanted) for p in places] for stage in STAGES}


def _claims(marked: dict[Place, set[int]], pairs: list[Pair], wanted: Wanted) -> Claims:
    """The phrases that ask, each with what it asks for."""
    claims: Claims = {}
    places = [place for place in marked if marked[place]] or list(marked)
    pairs = [pair for pair in pairs if pair[0] in places or not pair[0].in_body]
    if isinstance(wanted, dict):
        for number, (sku, quantity) in enumerate(wanted.items()):
            supports = {
                place: _support(place, found, signs, quantity) + 2 * (number in marked[place])
                for place, found, signs in pairs
                if found.product.sku == sku
            }
            if supports and max(supports.values()) > SUPPORTED:
                claims.setdefault(max(supports, key=supports.__getitem__), {sku})
    elif wanted == SEVERAL and pairs:
        place, best, _signs = max(pairs, key=lambda pair: _support(*pair, None))
        twins = {found.product.sku for own, found, _ in pairs if own is place and are_twins(best, found)}
        if len(twins) > 1 and best.kind >= FIRM:
            claims[place] = twins
    elif wanted == NOT_SOLD and (
        direct := [p for p in places if marked[p] or (p.is_pointed and p.phrase.direct)]
    ):
        claims[next((place for place in direct if not place.topic), direct[0])] = {NOT_SOLD}
    return claims


def _support(place: Place, found: Fit, signs: Signs, quantity: int | None) -> float:
    """How likely this phrase is the one that asks for the product."""
    phrase = place.phrase
    counted = (
        0 if quantity is None or (phrase.quantity or 1) == 1 else 2 if phrase.quantity == quantity else -1
    )
    asks = (
        0.4 * (place.is_pointed + place.in_body * phrase.wanted)
        + 0.3 * phrase.in_request
        - phrase.unwanted
        - 3 * (not place.in_body)
    )
    names = min(found.score, 3) + (signs["variant_of_last"] + signs["like_phrase"] + (found.head >= FIRM)) / 2
    against = 2 * len(found.conflicts) + signs["behind"] + signs["nothing_shared"] / 2
    return counted + asks + names - against - 3 * (place.is_packaging and found.head < FIRM)


def _lesson(place: Place, fits: list[Fit], rows: list[Signs], claims: Claims, wanted: Wanted) -> Lesson:
    skus = [*(found.product.sku for found in fits), NOT_SOLD, NOTHING]
    right = (
        (claims[place] & set(skus) or {NOT_SOLD})
        if place in claims
        else _harmless(place, fits, claims, wanted)
    )
    return Lesson(rows, [sku in right for sku in skus], evenly=place in claims)


def _harmless(place: Place, fits: list[Fit], claims: Claims, wanted: Wanted) -> set[str]:
    """Any other phrase asks for nothing, or names a wanted product again. A subject should do that."""
    claimed, count = set[str]().union(*claims.values()), place.phrase.quantity or 1
    counts = wanted if isinstance(wanted, dict) else dict.fromkeys(claimed - {NOT_SOLD}, count)
    named = {found.product.sku for found in fits if found.kind >= FIRM or found.product.sku not in claimed}
    again = {sku for sku in named & counts.keys() if count in (1, counts[sku]) and not place.phrase.unwanted}
    titled = {found.product.sku for found in fits if found.score > fits[0].score - 0.3} & again
    right = titled if titled and not place.in_body and fits[0].kind >= FIRM else {NOTHING, *again}
    is_open = wanted == NOT_SOLD or bool(counts.keys() - claimed)
    return right | {NOT_SOLD} if is_open and (place.is_pointed or not claims) else right
