"""From one phrase to the products that it means: by its words, and failing that with the encoder."""

from dataclasses import dataclass, field

from knowledge.catalogue import signs
from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.fitting import FIRM, PART_OF_COMPOUND, Fit
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.signs import Signs
from knowledge.catalogue.vocabulary import MAIN_PART
from knowledge.models import Product

OPTIONS = 10
RECONSIDERED = 15  # phrases of one mail, so that a long list cannot hold up a worker
SETTLED = 0.85  # from this chance on, the encoder is not asked
DISMISSED = 0.08  # nor below this one
RIVAL = 0.4  # a product this likely, against the best, is offered beside it
TWIN = 0.15  # the same, for one of which the phrase's own words say as much
SURE = 0.8
# The encoder's likeness that makes up for a noun that the names lack, by whether the glossary knows it.
CLOSE_TO_KNOWN, CLOSE_TO_UNKNOWN = 0.75, 0.6

# What else in a mail can choose between twins.
TELLING = (
    "whole_name",
    "alias_as_written",
    "words_sentence",
    "words_subject",
    "words_elsewhere",
    "kept_from_last",
)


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


def choose(place: Place, mail: Candidates) -> Result:
    result = _judged(place, mail, "words")
    is_settled = result.fits and result.chance >= SETTLED and (len(result.products) == 1 or result.sure)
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
    suitable = [found for found in ranked if not found.conflicts and _is_grounded(seen[found])]
    if suitable and _is_plain(place, seen[suitable[0]], mail):
        total = sum(each)
        chances, not_sold, asked = {found: chance / total for found, chance in chances.items()}, 0, 1
    alike = _alike(suitable, chances, seen)
    chance = sum(chances[found] for found in alike)
    if alike and chance >= not_sold and chances[alike[0]] >= RIVAL * chances[ranked[0]]:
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
    if place.phrase.unwanted or place.topic == "aside":
        return False
    if place in mail.variants and (place.is_pointed or any(other.topic == "quoted" for other in mail.places)):
        return True
    is_named = row["all_covered"] and row["head_is_kind"] >= PART_OF_COMPOUND
    stands_out = row["question"] or place.phrase.quantity or not row["rival"]
    return bool(place.is_pointed and place.phrase.direct and is_named and stands_out)


def _is_grounded(row: Signs) -> bool:
    """Whatever the scorer says, a colour, a size or the thing that it goes with is too little to quote on."""
    if row["model"] or row["variant_of_last"]:
        return True
    is_close = row.get("likeness", 0) >= (CLOSE_TO_KNOWN if row["head_known"] else CLOSE_TO_UNKNOWN)
    if row["head_missing"] and not row["sizes"] and row["firm"] <= 1:
        return is_close
    if max(row["kind"], row["kind_in_tail"]) >= MAIN_PART:
        return True
    if row["head_known"] and row["head_has"] >= FIRM and row["firm"] <= 1 and not row["kind_unknown"]:
        is_close = False  # the encoder finds a laptop very like a laptop stand
    elif not (row["only_details"] or row["nothing_shared"]):
        return True
    return is_close or any(row[f"kind_{where}"] >= FIRM for where in ("sentence", "subject", "elsewhere"))


def _alike(ranked: list[Fit], chances: dict[Fit, float], seen: dict[Fit, Signs]) -> list[Fit]:
    """The best, and those that the mail gives no good reason to pass over."""

    def is_spelt_out(found: Fit) -> bool:
        row = seen[found]
        return bool(row["all_covered"] and (row["alias_as_written"] or row["whole_name"]))

    if ranked and is_spelt_out(ranked[0]):
        ranked = list(filter(is_spelt_out, ranked))

    def least_share(found: Fit) -> float:
        if not are_twins(found, ranked[0]):
            return RIVAL
        ours, theirs = seen[found], seen[ranked[0]]
        is_told_apart = (
            any(theirs[sign] > ours[sign] for sign in TELLING) or ours["words_owned"] > theirs["words_owned"]
        )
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
