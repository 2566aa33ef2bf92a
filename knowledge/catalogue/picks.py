"""A customer's answer to "Which would you prefer?": "the second", "the cheaper one", "a de 139"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from knowledge import languages
from knowledge.catalogue import lexicon, sizes, terms
from knowledge.catalogue.tally import Mention
from knowledge.models import Product
from knowledge.text import fold

CHARACTERS_READ = 1000
_PRICE = r"(?:r\$|[$€£]) ?(?P<marked>[\d.,]*\d)|(?P<bare>[\d.,]*\d)(?: ?[$€£])?"


@dataclass(frozen=True)
class Pick:
    words: str
    quantity: int | None
    way: int | str | Decimal  # a place in the list, a preference as in `sizes.preferred`, or a price

    def among(self, options: Sequence[Product]) -> list[Product]:
        if isinstance(self.way, int):
            return [options[self.way - (self.way > 0)]] if self.way <= len(options) else []
        if isinstance(self.way, str):
            return sizes.preferred(list(options), self.way)
        return [option for option in options if option.price == self.way]


def picks_in(text: str, language: str) -> Iterator[Pick]:
    grammar = lexicon.grammar(language)
    written = " ".join(text[:CHARACTERS_READ].lower().replace("\n", " . ").split())
    for found in _pattern(language).finditer(written):
        if found["refusal"]:
            continue
        before = fold(found["count"] or "")
        count = int(before) if re.fullmatch(r"[0-9]{1,6}", before) else grammar.numbers.get(before, 0)
        price = found["marked"] or found["bare"]
        if way := terms.value_of(price) if price else _ways(language).get(fold(found["word"])):
            yield Pick(found["pointer"], int(count) or None, way)


def with_picks(
    found: list[Mention], text: str, language: str, options: Sequence[Product], counted: Mapping[str, int]
) -> list[Mention]:
    """What the words themselves have settled stays as it is."""
    about_them = [m for m in found if m.products and set(m.products) <= set(options)]
    if len({product for mention in about_them for product in mention.products}) == 1:
        return found
    picked = {chosen[0]: pick for pick in picks_in(text, language) if len(chosen := pick.among(options)) == 1}
    # As in "the big one, 2 of them".
    stated = next((m.quantity for m in about_them if m.quantity), None) if len(picked) == 1 else None
    lines = [
        Mention(pick.words, pick.quantity or stated or counted.get(product.sku), [product], sure=False)
        for product, pick in picked.items()
    ]
    return [*lines, *(m for m in found if m not in about_them)] if lines else found


@cache
def _ways(language: str) -> dict[str, int | str]:
    data = languages.words("requests", language)
    preferences = {
        fold(entry.replace("_", " ")): way
        for way in ("cheapest", "smallest", "largest")
        for entry in f"{data['roles'][way]} {data['picks'].get(way, '')}".split()
    }
    return preferences | {fold(word): place for word, place in data["ordinals"].items()}


@cache
def _pattern(language: str) -> re.Pattern[str]:
    lists = languages.words("requests", language)["picks"]
    one_of = {name: f"(?:{'|'.join(words.split()).replace('_', ' ')})" for name, words in lists.items()}
    lead_in = rf"\b(?P<refusal>{one_of['refusals']}) |\b(?P<count>\w+) (?:{one_of['of']} )?"
    telling = rf"(?:{one_of['of']} )?(?:{_PRICE})|(?P<word>\w+(?: \w+)??)"
    pointer = rf"\b{one_of['before']} (?:{telling})(?: {one_of['nouns']})?"
    ending = rf" ?(?:[.,;!?](?!\d)|$)| {one_of['after']}\b"
    return re.compile(f"(?:{lead_in})?(?P<pointer>{pointer})(?={ending})")
