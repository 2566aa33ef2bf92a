"""Brings our last quote up to date with the customer's answer to it, so that no line is lost."""

from dataclasses import replace

from agents.classifier.vocabulary import says
from agents.state import Mail, Turn
from knowledge.catalogue.amendments import (
    Amendments,
    Quote,
    amendments_in,
    cheaper_than,
    is_in_name,
    lone_count,
)
from knowledge.catalogue.matching import Mention
from knowledge.models import Product

Lines = dict[Product, int | None]


def last_quoting(mail: Mail) -> Turn | None:
    return next((turn for turn in reversed(mail["history"]) if turn["skus"]), None)


def on_sale(turn: Turn | None) -> list[Product]:
    """In the order in which our reply gave them."""
    skus = turn["skus"] if turn else []
    products = Product.objects.filter(sku__in=skus, active=True) if skus else ()
    return sorted(products, key=lambda product: skus.index(product.sku))


def is_open(turn: Turn | None) -> bool:
    return turn is not None and bool(turn.get("lines") or turn.get("options"))


def open_quote(turn: Turn | None, products: list[Product]) -> Quote | None:
    """None once it has been accepted, or a product of it retired: "the second" would be another."""
    if turn is None or not is_open(turn) or len(products) < len(set(turn["skus"])):
        return None
    counts, by_sku = turn.get("quantities", {}), {product.sku: product for product in products}
    lines = {by_sku[sku]: counts.get(sku) for sku in turn.get("lines", ())}
    options = [by_sku[sku] for sku in turn.get("options", ())]
    return Quote(lines, options, counts.get(options[0].sku) if options else None)


def changes_in(text: str, language: str, quote: Quote) -> Amendments:
    changes = amendments_in(text, language, quote)
    # Our reply offered one product, and asked whether it would do.
    if not changes and len(quote.options) == 1 and says("acceptances", text, language):
        changes.chosen = list(quote.options)
    return changes


def updated(quote: Quote, found: list[Mention], text: str, language: str, *, accepts: bool) -> list[Mention]:
    """`found` is what the mail names when it is read against the whole catalogue."""
    changes = changes_in(text, language, quote)
    known = {*quote.lines, *quote.options, *changes.chosen}
    # "The white ones" fits more of the catalogue than of the quote.
    ours = [m for m in found if known.intersection(m.products) and (changes or known.issuperset(m.products))]
    others = [mention for mention in found if mention not in ours]
    if not (changes or others or quote.options) and len(quote.lines) == 1:
        return _about_the_only_line(quote, found, text, language, accepts=accepts)
    _add_what_was_found(changes, ours, quote)
    # An acceptance may give an address, whose number is no quantity.
    if len(changes.chosen) == 1 and not (changes.counts or others or accepts):
        changes.counts = lone_count(text, language, changes.chosen[0])
    adds = bool(others or changes.named) and says("additions", text, language)
    if not (changes or adds or says("totals", text, language) or (accepts and not found)):
        return found
    lines = _amended(quote, changes)
    # A list of prices is no order, so only what they speak of goes on.
    is_order = any(quote.lines.values()) or (accepts and not changes.named)
    if not is_order or (changes.named and says("limits", text, language)):
        spoken_of = {*changes.named, *changes.chosen, *changes.counts}
        lines = {product: count for product, count in lines.items() if product in spoken_of}
    return [*(_line(product, count) for product, count in lines.items()), *others]


def _line(product: Product, count: int | None) -> Mention:
    return Mention(product.name, count, [product], carried=True)


def _about_the_only_line(
    quote: Quote, found: list[Mention], text: str, language: str, *, accepts: bool
) -> list[Mention]:
    [(product, count)] = quote.lines.items()
    if says("cheaper", text, language) and (cheaper := cheaper_than(product)):
        return [replace(cheaper, quantity=count)]
    if found:
        return found
    if accepts:
        return [_line(product, count)]
    return [_line(*line) for line in lone_count(text, language, product).items()]


def _add_what_was_found(changes: Amendments, ours: list[Mention], quote: Quote) -> None:
    """A quantity may stand in another clause than its product: "the blue one, two of them"."""
    if not changes.chosen and len(ours) == 1 and len(ours[0].products) == 1:
        changes.chosen = [product for product in ours[0].products if product in quote.options]
    if changes.counts or changes.dropped:
        return
    for mention in ours:
        product, *rivals = changes.chosen if len(changes.chosen) == 1 else mention.products
        is_new = mention.quantity != quote.lines.get(product, quote.wanted)
        if mention.quantity and is_new and not rivals and not is_in_name(mention.quantity, product):
            changes.counts[product] = mention.quantity


def _amended(quote: Quote, changes: Amendments) -> Lines:
    lines = {product: count for product, count in quote.lines.items() if product not in changes.dropped}
    for product in changes.chosen:
        if product in quote.options:
            lines[product] = quote.wanted if len(changes.chosen) == 1 else None
        else:  # a variant of the only line
            lines = {product: next(iter(quote.lines.values()))}
    return lines | changes.counts
