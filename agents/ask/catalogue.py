"""Stock and prices. Where the words fit several products, each is listed."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from django.urls import reverse

from agents.ask import Citation, parts
from agents.ask.evidence import Evidence, say
from agents.claims import value
from knowledge.catalogue.matching import Mention, mentions
from knowledge.models import Product, Shop
from knowledge.money import format_count, format_money
from knowledge.text import fold

MOST_LISTED = 30
MOST_NAMED = 10

_PERCENT = re.compile(r"\b([0-9]{1,2}(?:[.,][0-9]{1,2})?) ?%")


def subject(text: str) -> str:
    """The words that name products: "How many blue mugs are in stock?" gives "blue mugs"."""
    words = parts.without(
        _PERCENT.sub("", text), "sold_out", "worth", "discount", "price", "stock", "starter"
    ).strip(" ?!.,;:¿¡")
    return parts.trimmed(words)


def names_products(text: str, language: str) -> bool:
    return any(named.products for named in _named_in(text, language))


def is_only_a_name(text: str, language: str) -> bool:
    named = {word for mention in _named_in(text, language) for word in fold(mention.phrase).split()}
    return set(fold(parts.without(subject(text), "filler")).split()) <= named


def stock(text: str, language: str) -> Evidence:
    currency = Shop.current().currency

    def line(product: Product, _quantity: int | None) -> tuple[str, Decimal | None]:
        if product.stock is None:
            return say(language, "stock_unknown", name=product.name, sku=product.sku), None
        count = format_count(product.stock, currency, language)
        return say(language, "stock", name=product.name, sku=product.sku, count=count), Decimal(product.stock)

    return _listed(_named_in(text, language), line, language)


def price(text: str, language: str) -> Evidence:
    currency, named = Shop.current().currency, _named_in(text, language)
    closing = []
    if all(one.fits and len(one.products) == 1 for one in named):
        total = sum((one.products[0].price * (one.quantity or 1) for one in named), Decimal(0))
        if len(named) > 1:
            closing.append(say(language, "total", total=format_money(total, currency, language)))
        if (percent := _PERCENT.search(text)) and parts.has("discount", text):
            reduced = format_money(round(total * (100 - value(percent[1])) / 100, 2), currency, language)
            closing.append(say(language, "discounted", percent=percent[1], total=reduced))
    return _listed(named, partial(_priced, currency=currency, language=language), language, closing)


def stock_value(text: str, language: str) -> Evidence:
    currency = Shop.current().currency

    def line(product: Product, _quantity: int | None) -> tuple[str, Decimal | None]:
        if product.stock is None:
            return say(language, "stock_unknown", name=product.name, sku=product.sku), None
        return _priced(product, product.stock, currency, language)

    return _listed(_named_in(text, language), line, language)


def sold_out(language: str) -> Evidence:
    gone = Product.objects.filter(active=True, stock__lte=0).order_by("name")
    lines = [f"- {product.name} ({product.sku})" for product in gone[:MOST_LISTED]]
    if (more := gone.count() - MOST_LISTED) > 0:
        lines.append(say(language, "more", count=more))
    heading = say(language, "sold_out" if lines else "none_sold_out")
    return Evidence("\n".join([heading, *lines]), sources=[_citation([], language)])


def _priced(product: Product, quantity: int | None, currency: str, language: str) -> tuple[str, Decimal]:
    total = product.price * (1 if quantity is None else quantity)
    money = {"price": product.price, "total": total}
    values = {key: format_money(amount, currency, language) for key, amount in money.items()}
    key = "price" if quantity in (None, 1) else "line"
    return say(language, key, name=product.name, sku=product.sku, quantity=quantity, **values), total


def _citation(product_ids: list[int], language: str) -> Citation:
    if len(product_ids) == 1:
        url = reverse("admin:knowledge_product_change", args=product_ids)
    else:
        url = reverse("admin:knowledge_product_changelist")
    return Citation(label=say(language, "catalogue"), url=url)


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
    text = "\n".join([*lines, *(closing or [])])
    return Evidence(text, sources=[_citation(sources, language)], figures=figures)


def _named_in(text: str, language: str) -> list[Mention]:
    phrase = subject(text) or text
    return mentions(phrase, asked=True, language=language)[:MOST_NAMED] or [Mention(phrase, None, [])]
