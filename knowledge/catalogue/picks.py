"""A customer's answer to "Which would you prefer?": "the second", "the cheaper one", "a de 139"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from knowledge import languages
from knowledge.catalogue import lexicon, sizes, terms
from knowledge.models import Product
from knowledge.text import fold

CHARACTERS_READ = 1000
_PRICE = r"(?:r\$|[$€£]) ?(?P<marked>[\d.,]*\d)|(?P<bare>[\d.,]*\d)(?: ?[$€£])?"


@dataclass(frozen=True)
class Pick:
    quantity: int | None
    way: int | str | Decimal  # a place in the list, a preference as in `sizes.preferred`, or a price

    def among(self, options: Sequence[Product]) -> list[Product]:
        if isinstance(self.way, int):
            return [options[self.way - (self.way > 0)]] if self.way <= len(options) else []
        if self.way == "middle":
            return [options[1]] if len(options) == 3 else []
        if isinstance(self.way, str):
            by_size = sizes.preferred(list(options), self.way)
            # Where the names give no measure, as with A4 and A3, the larger costs more.
            price = (max if self.way == "largest" else min)((o.price for o in by_size), default=0)
            return [option for option in by_size if option.price == price]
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
            yield Pick(int(count) or None, way)


@cache
def _ways(language: str) -> dict[str, int | str]:
    data = languages.words("requests", language)
    preferences = {
        fold(entry.replace("_", " ")): way
        for way in ("cheapest", "smallest", "largest", "middle")
        for entry in f"{data['roles'].get(way, '')} {data['picks'].get(way, '')}".split()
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
    return re.compile(f"(?:{lead_in})?{pointer}(?={ending})")
