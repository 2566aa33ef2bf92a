"""Choosing by size or price among products that are otherwise alike."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import lru_cache

from knowledge.catalogue import terms
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.terms import Token
from knowledge.models import Product

WORDS = {
    "size.small": "smallest",
    "length.short": "smallest",
    "size.large": "largest",
    "length.long": "largest",
    "width.narrow": "smallest",
    "width.wide": "largest",
    "qualities.strong": "largest",
    "qualities.powerful": "largest",
}

_METRIC = {
    "in": ("mm", Decimal("25.4")),
    "ft": ("mm", Decimal("304.8")),
    "lb": ("g", Decimal("453.6")),
    "gal": ("ml", Decimal(3785)),
    "amp": ("mah", Decimal(1000)),  # a "60 amp" battery holds 60 Ah
}
ROUNDING = Decimal("0.04")


def are_about_equal(asked: Token, named: Token) -> bool:
    """The same size in other units: 8 inches and 20 cm, a bare 1.20 and 120 cm, or 1.8 m and a bare 180."""
    if asked.kind == "number" and named.dimension == "mm" and re.fullmatch(r"\d\.\d+", asked.number):
        return terms.size_of(named) == Decimal(asked.number) * 1000
    if asked.dimension == "mm" and named.kind == "number" and (size := terms.size_of(asked)):
        return size >= 500 and named.number in (f"{size:f}", f"{(size / 10).normalize():f}")
    for one, other in ((asked, named), (named, asked)):
        unit, factor = _METRIC.get(one.dimension, ("", 0))
        if (
            unit
            and unit == other.dimension
            and (size := terms.size_of(one))
            and (metric := terms.size_of(other))
        ):
            return abs(size * factor - metric) <= ROUNDING * metric
    return False


@lru_cache(maxsize=1000)
def _sizes(name: str) -> dict[str, Decimal]:
    tokens = terms.tokens(terms.tidy(name))
    found = {token.dimension: size for token in tokens if (size := terms.size_of(token))}
    counts = [token.number for token in tokens if token.kind == "number" and token.number.isdecimal()]
    return found | {"": Decimal(counts[-1])} if counts else found


def _sold_by(product: Product) -> dict[str, Decimal]:
    """The unit without a number that ends a name like "Ribbon 18 mm, per metre"."""
    last = [token for token in terms.tokens(terms.tidy(product.name)) if token.kind != "mark"][-1:]
    return dict(terms.units()[t.text] for t in last if len(t.text) > 1 and t.text in terms.units())


def preference_in(phrase: Phrase, explained: Collection[Word]) -> str:
    """Words like "the big one" choose by size, unless the products have a size of that name."""
    meanings = (
        meaning for word in phrase.words if word not in explained for meaning in sorted(word.meanings)
    )
    return phrase.prefers or next(filter(None, map(WORDS.get, meanings)), "")


def preferred(products: list[Product], preference: str) -> list[Product]:
    """The "cheapest", "smallest" or "largest", or all of them when that does not settle it."""
    if len(products) < 2 or not preference:
        return products
    sizes = [_sizes(product.name) for product in products]
    scales = [[own[unit] for own in sizes] for unit in sizes[0] if all(unit in own for own in sizes)]
    for scale in [[product.price for product in products]] if preference == "cheapest" else scales:
        extreme = max(scale) if preference == "largest" else min(scale)
        if scale.count(extreme) == 1:
            return [products[scale.index(extreme)]]
    return products


def amount_in(phrase: Phrase) -> Token | None:
    """In "6 kg of rice" the measure is the quantity."""
    if phrase.amount:
        return phrase.amount
    first, *rest = phrase.words
    is_amount = not phrase.quantity and first.token.kind == "measure" and rest and rest[0].after_of
    return first.token if is_amount else None


def amount_sold(phrase: Phrase, products: Sequence[Product]) -> Token | None:
    """In "peaches, twelve kilos" it is too, if they are sold by the kilo."""
    units = _sold_by(products[0]) if len(products) == 1 and (phrase.quantity or 1) == 1 else {}
    named = _sizes(products[0].name) if units else {}
    return next((w.token for w in phrase.words if w.token.dimension in units.keys() - named.keys()), None)


def packs_for(amount: Token, products: Sequence[Product]) -> tuple[Product, int] | None:
    """What makes up an amount in the fewest packs: 6 kg of rice is two bags of 3 kg."""
    counts = {}
    for product in products:
        size = (_sizes(product.name) | _sold_by(product)).get(amount.dimension)
        # A product without a size is sold by the unit that the customer used.
        count = (terms.size_of(amount) or 0) / size if size else terms.value_of(amount.number) or Decimal(0)
        if count >= 1 and count % 1 == 0:
            counts[product] = int(count)
    fewest = [pair for pair in counts.items() if pair[1] == min(counts.values())]
    return fewest[0] if len(fewest) == 1 else None


def is_sold_by_area(product: Product) -> bool:
    return re.search(r"\bm[2²]|\bsq\.? ?m", product.name.lower()) is not None
