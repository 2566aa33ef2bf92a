"""Read-only tools for the catalogue and the documents. Search is imported when first used: it is heavy."""

from typing import Annotated

from pydantic import Field

from agents.mcp import results
from config.errors import MailroomError
from knowledge.models import Product, Shop
from knowledge.text import storable

Phrase = Annotated[
    str, Field(min_length=1, max_length=300, description="A SKU, or words that name a product.")
]


def check_stock(product: Phrase) -> results.StockResult:
    """Say how many units of a product are in stock. Where several products fit, each is listed."""
    return results.StockResult(
        products=[results.Stock(sku=row.sku, name=row.name, stock=row.stock) for row in _products(product)]
    )


def get_price(product: Phrase, quantity: Annotated[int, Field(ge=1, le=10**6)] = 1) -> results.PriceResult:
    """Give a product's price, and the total for a quantity. Where several products fit, each is listed."""
    prices = [
        results.Price(sku=row.sku, name=row.name, unit_price=str(row.price), total=str(row.price * quantity))
        for row in _products(product)
    ]
    return results.PriceResult(currency=Shop.current().currency, quantity=quantity, products=prices)


def search_policies(
    question: Annotated[str, Field(min_length=1, max_length=1000)],
    limit: Annotated[int, Field(ge=1, le=20)] = 5,
) -> results.Passages:
    """Find the passages of the shop's documents (returns, delivery, warranty…) that bear on a question."""
    from knowledge.documents.search import search

    return results.Passages(
        passages=[
            results.PassageResult(file=hit.file, heading=hit.heading, text=hit.text, answers=hit.answers)
            for hit in search(storable(question), limit=limit)
        ]
    )


def _products(phrase: str) -> list[Product]:
    from knowledge.catalogue.search import find_products

    by_sku = Product.objects.filter(active=True, sku__iexact=storable(phrase).strip())
    if not (found := list(by_sku) or find_products(storable(phrase))):
        raise MailroomError(f"No product in the catalogue fits {phrase!r}.")
    return found
