"""Which products have each word of a mail. A word that narrows down the last thing named belongs to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.names import read_name
from knowledge.catalogue.parsing import Parsed

Products = frozenset[int]


def traits_of(words: Sequence[Word], parsed: Parsed) -> Iterator[list[str]]:
    anywhere, as_kind = _index(parsed)
    having = [_holders(word, anywhere) for word in words]
    being = [Products() if word.is_form else _holders(word, as_kind) for word in words]
    titled = [own for word, own in zip(words, having, strict=True) if word.token.start < parsed.body_start]
    context = {
        "kind before": _nearest(being),
        "kind after": _nearest(being[::-1])[::-1],
        "word before": _nearest(having),
        "word after": _nearest(having[::-1])[::-1],
        "subject": [Products().union(*titled)] * len(words),
    }
    for at, own in enumerate(having):
        relations = (
            f"{_relation(own, theirs[at])} {where}" for where, theirs in context.items() if theirs[at]
        )
        yield ["names a kind" if being[at] else "in a name", *relations] if own else []


def _index(parsed: Parsed) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    anywhere, as_kind = defaultdict(set), defaultdict(set)
    for product in parsed.touched:
        for text in (product.name, *product.aliases):
            name = read_name(text, parsed.shop_language)
            for key in name.keys:
                anywhere[key].add(product.pk)
            for key in (key for head in name.heads for key in _keys(head)):
                as_kind[key].add(product.pk)
    return anywhere, as_kind


def _keys(word: Word) -> set[str]:
    alike = (key for key, strength in word.alike.items() if strength >= 0.7)
    return {word.token.term, word.token.number, *word.meanings, *word.compound, *alike}


def _holders(word: Word, index: dict[str, set[int]]) -> Products:
    if not word.is_telling:
        return Products()
    return Products().union(*(index[key] for key in _keys(word) if key in index))


def _nearest(sets: list[Products]) -> list[Products]:
    """For each place, the last set before it that is not empty."""
    found = [Products()]
    for own in sets[:-1]:
        found.append(own or found[-1])
    return found


def _relation(own: Products, theirs: Products) -> str:
    return "apart from" if own.isdisjoint(theirs) else "true of" if theirs <= own else "narrows"
