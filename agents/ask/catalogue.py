"""Stock and prices. Where the words fit several products, each is listed."""

from collections.abc import Callable
from decimal import Decimal

from django.urls import reverse

from agents.ask import Citation, parts
from agents.ask.evidence import Evidence, say
from knowledge.catalogue.matching import Mention, mentions
from knowledge.models import Product, Shop
from knowledge.money import format_count, format_money

MOST_LISTED = 30
MOST_NAMED = 10


def subject(text: str) -> str:
    """The words that name products: "How many blue mugs are in stock?" gives "blue mugs"."""
    words = parts.without(text, "price", "stock", "starter").strip(" ?!.,;:¿¡")
    return parts.trimmed(words)


def names_products(text: str) -> bool:
    return any(named.products for named in _named_in(text))


def is_only_a_name(text: str) -> bool:
    return not parts.has("starter", text) and "?" not in text


def stock(text: str, language: str) -> Evidence:
    def line(product: Product, _quantity: int | None) -> tuple[str, Decimal | None]:
        if product.stock is None:
            return say(language, "stock_unknown", name=product.name, sku=product.sku), None
        count = format_count(product.stock, language)
        return say(language, "stock", name=product.name, sku=product.sku, count=count), Decimal(product.stock)

    return _listed(_named_in(text), line, language)


def price(text: str, language: str) -> Evidence:
    currency, named = Shop.current().currency, _named_in(text)

    def line(product: Product, quantity: int | None) -> tuple[str, Decimal | None]:
        total = product.price * (quantity or 1)
        money = {"price": product.price, "total": total}
        values = {key: format_money(amount, currency, language) for key, amount in money.items()}
        key = "line" if quantity and quantity > 1 else "price"
        return say(language, key, name=product.name, sku=product.sku, quantity=quantity, **values), total

    closing = []
    if len(named) > 1 and all(one.fits and len(one.products) == 1 for one in named):
        total = sum((one.products[0].price * (one.quantity or 1) for one in named), Decimal(0))
        closing.append(say(language, "total", total=format_money(total, currency, language)))
    return _listed(named, line, language, closing)


def _listed(
    named: list[Mention],
    line: Callable[[Product, int | None], tuple[str, Decimal | None]],
    language: str,
    closing: list[str] | None = None,
) -> Evidence:
    lines, figures, sources = [], [], []
    for one in named:
        if len(one.products) != 1 or not one.fits:
            heading = "no_product" if not one.products else "several" if one.fits else "nearest"
            lines.append(say(language, heading, phrase=one.phrase))
        for product in one.products[:MOST_LISTED]:
            text, figure = line(product, one.quantity)
            lines.append(f"- {text}" if len(one.products) > 1 else text)
            figures += [] if figure is None else [figure]
            sources.append(product.pk)
        if len(one.products) > MOST_LISTED:
            lines.append(say(language, "more", count=len(one.products) - MOST_LISTED))
    if not sources:
        return Evidence("\n".join(lines), found=False)
    one_row = len(sources) == 1
    url = reverse(
        f"admin:knowledge_product_{'change' if one_row else 'changelist'}", args=sources if one_row else []
    )
    citation = Citation(label=say(language, "catalogue"), url=url)
    return Evidence("\n".join([*lines, *(closing or [])]), sources=[citation], figures=figures)


def _named_in(text: str) -> list[Mention]:
    found = mentions(text, asked=True)[:MOST_NAMED]
    return found or [Mention(subject(text) or text, None, [])]
