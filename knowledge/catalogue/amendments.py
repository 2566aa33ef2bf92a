"""What a follow-up changes in our last quote: "drop the easels", "5 of the blue", "el mate".

The few products of a quote are told apart by words that would name nothing in a whole catalogue.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.counting import with_numbers
from knowledge.catalogue.lexicon import OPEN_FAMILIES, Word
from knowledge.catalogue.matching import Mention, mentions
from knowledge.catalogue.names import Name, read_name
from knowledge.catalogue.picks import CHARACTERS_READ, picks_in
from knowledge.models import Product, Shop

_CLAUSE_END = re.compile(r"[;!?\n]|[.,](?=\s|$)")


@dataclass(frozen=True)
class Quote:
    lines: dict[Product, int | None]
    options: list[Product]  # in the order listed
    wanted: int | None = None  # of whichever option


@dataclass
class Amendments:
    counts: dict[Product, int] = field(default_factory=dict)
    dropped: list[Product] = field(default_factory=list)
    chosen: list[Product] = field(default_factory=list)  # among the options, or in place of the only line
    named: list[Product] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.counts or self.dropped or self.chosen)


def amendments_in(text: str, language: str, quote: Quote) -> Amendments:
    found = Amendments()
    for pick in picks_in(text, language):
        if len(picked := pick.among(quote.options)) == 1:
            found.chosen += picked
            found.counts |= dict.fromkeys(picked, pick.quantity) if pick.quantity else {}
    # After "the bigger one", a remark on the small one chooses nothing.
    unsettled = (*quote.lines, *(found.chosen or quote.options))
    names = {product: _names(product) for product in unsettled}
    for clause in _clauses(text, language):
        meant = _best_named(clause, names)
        roles = [word.role for word in clause]
        if "without" in roles and (lacking := _best_named(clause[roles.index("without") :], names)):
            found.dropped += lacking
        elif "refuse" in roles:
            # "I make the stands myself, so drop them."
            points_back = len(clause) == 1 or clause[-1].role in ("those", "the")
            found.dropped += meant or (found.named[-1:] if points_back else [])
        elif "own" in roles or "instead" in roles:
            continue
        elif len(meant := meant or _variant(clause, quote)) == 1:
            _note(meant[0], _count_in(clause, meant[0]), quote, found)
    return found


def _note(product: Product, count: int | None, quote: Quote, found: Amendments) -> None:
    found.named.append(product)
    if product not in (*quote.lines, *found.chosen):
        found.chosen.append(product)
    if count and count != quote.lines.get(product):
        found.counts[product] = count


def lone_count(text: str, language: str, product: Product) -> dict[Product, int]:
    """As in "what if it were 10?", where nothing else could be counted."""
    # Never one, which is also the "un" of "un saludo".
    counts = [count for clause in _clauses(text, language) for count in _counts(clause) if count > 1]
    is_lone = len(counts) == 1 and counts[0] != product.price and not is_in_name(counts[0], product)
    return {product: counts[0]} if is_lone else {}


def is_in_name(number: int, product: Product) -> bool:
    """The 8 of "the no. 8 brushes" is no quantity."""
    return str(number) in re.findall(r"\d+", product.name)


def cheaper_than(product: Product) -> Mention | None:
    kind = " ".join(word.token.written for word in _names(product)[0].heads)
    alike = (other for mention in mentions(kind, asked=True) if mention.fits for other in mention.products)
    cheaper = [other for other in alike if other.price < product.price]
    return Mention(kind, None, cheaper, carried=True) if cheaper else None


def _names(product: Product) -> list[Name]:
    return [read_name(text, Shop.current().language) for text in (product.name, *product.aliases)]


def _clauses(text: str, language: str) -> Iterator[list[Word]]:
    for part in _CLAUSE_END.split(terms.tidy(text[:CHARACTERS_READ])):
        clause: list[Word] = []
        for word in lexicon.words_of(with_numbers(terms.tokens(part), language), language):
            if word.role in ("and", "turn"):
                yield clause
                clause = []
            else:
                clause.append(word)
        yield clause


def _best_named(clause: list[Word], names: dict[Product, list[Name]]) -> list[Product]:
    """None, when the clause also names a thing or a variant that they are not."""
    words = [word for word in clause if word.is_telling]
    met = {product: [word for word in words if _is_in(word, own)] for product, own in names.items()}
    most = max(map(len, met.values()), default=0)
    return [
        product
        for product, shared in met.items()
        if len(shared) == most
        and any(word.token.kind != "number" for word in shared)
        and not any(_names_something(word) for word in words if word not in shared)
    ]


def _is_in(word: Word, names: list[Name]) -> bool:
    return any(name.keys & {word.token.term, *word.meanings, *word.compound} for name in names)


def _names_something(word: Word) -> bool:
    return word.token.kind != "number" and not word.is_form and (word.is_thing or word.is_specific)


def _variant(clause: list[Word], quote: Quote) -> list[Product]:
    """The only line in another colour or size."""
    said = [word for word in clause if word.is_telling and (_names_something(word) or _varies_in(word))]
    if len(quote.lines) != 1 or len(said) != 1:
        return []
    [line] = quote.lines
    name = terms.tidy(line.name)
    for old in (word.token for word in _names(line)[0].words if _varies_in(word) & _varies_in(said[0])):
        found = mentions(f"{name[: old.start]}{said[0].token.text}{name[old.end :]}", asked=True)
        if len(found) == 1 and found[0].fits:
            return found[0].products
    return []


def _varies_in(word: Word) -> set[str]:
    """By its own meanings, since "en blanco" also means blank."""
    return {meaning.partition(".")[0] for meaning in word.meanings} - OPEN_FAMILIES


def _count_in(clause: list[Word], product: Product) -> int | None:
    counts = [count for count in _counts(clause) if not is_in_name(count, product)]
    return counts[0] if len(counts) == 1 else None


def _counts(clause: list[Word]) -> Iterator[int]:
    for at, word in enumerate(clause):
        before, after = clause[at - 1].role if at else "", clause[at + 1].role if clause[at + 1 :] else ""
        is_bare = word.token.kind == "number" and re.fullmatch(r"[1-9][0-9]{0,3}", word.token.number)
        # As in "the blue one", which counts nothing.
        if word.token.number == "1" and word.token.text != "1" and at and before not in ("want", "correct"):
            continue
        if is_bare and before not in ("label", "when", "naming", "the") and after not in ("period", "label"):
            yield int(word.token.number)
