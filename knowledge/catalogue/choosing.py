"""From one phrase to the products that it means: by its words, and failing that by their sense."""

from dataclasses import dataclass, field

from knowledge.catalogue import signs
from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.fitting import FIRM, PART_OF_COMPOUND, Fit
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.signs import Signs
from knowledge.catalogue.vocabulary import MAIN_PART
from knowledge.catalogue.wishes import MARKED
from knowledge.models import Product

OPTIONS = 10
RECONSIDERED = 15  # phrases of one mail, so that a long list cannot hold up a worker
WEIGHED_FROM, NAMED_FROM = 0.03, 0.003  # the marker's chance for a phrase, and for one that names a thing
SETTLED = 0.85  # from this chance on, the words settle it
DISMISSED = 0.08  # nor below this one
LIKELY = 0.45  # of the chance that it is a request; with less, products are only offered as the nearest
RIVAL = 0.4  # a product this likely, against the best, is offered beside it
TWIN = 0.3  # the same, for one of which the phrase's own words say as much
SURE = 0.8
UNNAMED = 0.4  # the scorer's share for a product whose kind the phrase does not name
OTHER_THING = 0.7  # the same, where it may well name something that goes with the product

# What else in a mail can choose between twins.
TELLING = (
    "whole_name",
    "alias_as_written",
    "words_sentence",
    "words_subject",
    "words_elsewhere",
    "preferred",
    "kept_from_last",
    "plain_as_asked",
    "lacks_agree",
    "as_written",
)
AGAINST = ("words_owned", "lacks_unasked", "plain_with_extras", "only_purpose")


@dataclass
class Result:
    products: list[Product] = field(default_factory=list)
    fits: bool = False  # otherwise they are only the nearest
    sure: bool = False
    explained: list[Word] = field(default_factory=list)
    asked: float = 1  # the chance that the phrase is a request
    chance: float = 1  # that it is a request for these
    siblings: list[Product] = field(default_factory=list)  # of the same kind, in any size
    by_kind: bool = True  # it says what the thing is, unlike "the blue one"


def rows_of(place: Place, mail: Candidates, stage: str) -> tuple[list[Fit], list[Signs]]:
    """The candidates, and a row of signs for each. A last row stands for something that is not sold."""
    fits = mail.shortlists[place]
    shared, likeness = {"bias": 1.0, **signs.of_phrase(place, mail)}, [Signs() for _found in fits]
    if stage == "meaning":
        from knowledge.catalogue.meaning import reconsider

        fits, likeness = reconsider(place, mail)
    rows = [
        shared | own | like for own, like in zip(signs.of_products(place, fits, mail), likeness, strict=True)
    ]
    return fits, [*rows, shared | {"not_sold": 1}]


def is_weighed(place: Place) -> bool:
    """Most of a mail's phrases are plainly no request."""
    phrase = place.phrase
    may_name = any(w.is_thing for w in phrase.words)
    return not place.in_body or phrase.refused or phrase.wanted >= (NAMED_FROM if may_name else WEIGHED_FROM)


def choose(place: Place, mail: Candidates) -> Result:
    if not is_weighed(place):
        return Result(asked=0, chance=0)
    result = _judged(place, mail, "words")
    is_explained = all(
        word in result.explained for word in place.phrase.words if word.wanted >= MARKED and not word.is_form
    )
    is_settled = result.fits and result.chance >= SETTLED and is_explained
    if is_settled or result.asked < DISMISSED or place.phrase.refused:
        return result
    mail.reconsidered += 1
    return _judged(place, mail, "meaning") if mail.reconsidered <= RECONSIDERED else result


def _judged(place: Place, mail: Candidates, stage: str) -> Result:
    from knowledge.catalogue.scorer import scorers

    fits, rows = rows_of(place, mail, stage)
    *each, not_sold = scorers()[stage].chances(rows)
    chances, asked = dict(zip(fits, each, strict=True)), sum(each) + not_sold
    seen = dict(zip(fits, rows, strict=False))
    ranked = sorted(fits, key=lambda found: -chances[found])
    suitable = [found for found in ranked if _may_be_quoted(found, seen[found], chances[found], asked)]
    if suitable and _is_plain(place, seen[suitable[0]], mail):
        total = sum(each)
        chances, not_sold, asked = {found: chance / total for found, chance in chances.items()}, 0, 1
    alike = _alike(suitable, chances, seen)
    chance = sum(chances[found] for found in alike)
    if alike and chance >= max(not_sold, LIKELY * asked) and chances[alike[0]] >= RIVAL * chances[ranked[0]]:
        best, before = alike[0], mail.antecedents[place]
        related = dict.fromkeys([*fits, *(mail.shortlists[before] if before else ())])
        return Result(
            _by_price(alike),
            fits=True,
            sure=bool(seen[best]["all_covered"]) and chance >= SURE * asked,
            explained=list(best.asked),
            asked=asked,
            chance=chance,
            siblings=[found.product for found in related if found.names[0].kind == best.names[0].kind],
            by_kind=best.kind >= FIRM,
        )
    if all(rows[-1][sign] for sign in ("after_want", "question", "head_known")) and not place.topic:
        asked = 1  # "Do you sell lamps?"
    similar = [
        found
        for found in ranked
        if min(found.head, seen[found]["head_has"]) >= FIRM or (found.conflicts and chances[found] > not_sold)
    ]
    nearest = [found for found in similar if found.score >= similar[0].score - 0.2]
    return Result(
        _by_price(nearest),
        explained=list(nearest[0].asked) if nearest else [],
        asked=asked,
        chance=asked - sum(chances[found] for found in suitable),
    )


def _is_plain(place: Place, row: Signs, mail: Candidates) -> bool:
    """Asked for by name, or as a variant of what we quoted. The scorer only says which one it is."""
    if place.phrase.unwanted or place.topic == "aside" or place.phrase.wanted < MARKED:
        return False
    if place in mail.variants and (place.is_pointed or any(other.topic == "quoted" for other in mail.places)):
        return True
    is_named = row["all_covered"] and row["head_is_kind"] >= PART_OF_COMPOUND
    stands_out = row["question"] or place.phrase.quantity or not row["rival"]
    return bool(place.is_pointed and place.phrase.direct and is_named and stands_out)


def _may_be_quoted(found: Fit, row: Signs, chance: float, asked: float) -> bool:
    """Whatever the scorer says, never in another size or colour, and on slight likeness only when sure."""
    if found.is_ruled_out:
        return False
    if row["model"] or row["variant_of_last"]:
        return not found.conflicts or chance >= UNNAMED * asked
    purpose = [own.in_tail for own, strength in found.named.items() if strength >= FIRM]
    if row["head_known"] and row["head_has"] >= FIRM > found.kind and purpose == [True]:
        return False  # a stand "for laptops" is no laptop
    # Nor is a kettle descaler a kettle, though here the order of the words may mislead.
    is_accessory = row["head_known"] and row["head_has"] >= FIRM > found.head and not row["kind_unknown"]
    is_what_it_is_for = row["head_missing"] and found.kind >= FIRM
    if (is_accessory or is_what_it_is_for) and row["firm"] <= 1 and not row["sizes"]:
        return chance >= OTHER_THING * asked
    is_named = max(found.kind, found.kind_in_tail) >= MAIN_PART and not found.conflicts
    return is_named or chance >= UNNAMED * asked


def _alike(ranked: list[Fit], chances: dict[Fit, float], seen: dict[Fit, Signs]) -> list[Fit]:
    """The best, and those that the mail gives no good reason to pass over."""

    def is_spelt_out(found: Fit) -> bool:
        row = seen[found]
        is_whole = row["alias_as_written"] or row["whole_name"]
        return bool(is_whole and row["all_covered"] and row["marks_lag"] < 0.3 and not row["tail_unknown"])

    if ranked and is_spelt_out(ranked[0]):
        ranked = list(filter(is_spelt_out, ranked))

    def least_share(found: Fit) -> float:
        if ranked[0].head >= FIRM > found.kind:
            return 1
        if not are_twins(found, ranked[0]):
            return RIVAL
        ours, theirs = seen[found], seen[ranked[0]]
        is_told_apart = any(theirs[sign] > ours[sign] for sign in TELLING)
        is_told_apart |= any(ours[sign] > theirs[sign] for sign in AGAINST)
        return TWIN if is_told_apart or not ours["all_covered"] or ours["tail_unknown"] else 0

    return [found for found in ranked if chances[found] >= chances[ranked[0]] * least_share(found)]


def are_twins(one: Fit, other: Fit) -> bool:
    """The phrase's own words say the same of both."""
    is_level = abs(one.score - other.score) < 0.12 and (one.kind >= FIRM) == (other.kind >= FIRM)
    return is_level and bool(one.asked) and one.asked.keys() == other.asked.keys()


def _by_price(fits: list[Fit]) -> list[Product]:
    return sorted(
        (found.product for found in fits[:OPTIONS]), key=lambda product: (product.price, product.sku)
    )
