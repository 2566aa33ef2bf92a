"""Lets a shop's own system keep prices and stock up to date."""

from datetime import datetime
from decimal import Decimal

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate
from pydantic import ConfigDict

from knowledge.catalogue.updates import update_product
from knowledge.models import Product
from knowledge.text import storable
from triage.api.access import Token
from triage.api.paging import Page

router = Router(tags=["Products"], auth=Token("knowledge.view_product"))
_may_change = Token("knowledge.change_product")

MAX_BATCH = 1000


class ProductOut(Schema):
    sku: str
    name: str
    price: Decimal
    stock: int | None
    active: bool
    aliases: list[str]
    confirmed_at: datetime

    @staticmethod
    def resolve_price(product: Product) -> Decimal:
        return round(product.price, 2)  # one that was just saved still has the caller's spelling


class ProductChange(Schema):
    """A field that is left out keeps its value."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    price: Decimal | None = None
    stock: int | None = Field(None, description="null means unknown; 0 means sold out.")
    active: bool = True
    aliases: list[str] = Field(default_factory=list)


class SkuChange(ProductChange):
    sku: str


@router.get("", response=list[ProductOut])
@paginate(Page)
def list_products(request: HttpRequest) -> QuerySet[Product]:
    return Product.objects.order_by("sku")


@router.patch("", auth=_may_change, response=list[ProductOut])
def update_products(request: HttpRequest, changes: list[SkuChange]) -> list[Product]:
    """Up to 1,000 products. If one is wrong, none is changed."""
    if len(changes) > MAX_BATCH:
        raise HttpError(413, f"Send at most {MAX_BATCH:,} products at a time.")
    with transaction.atomic():
        # In one order, so that two batches cannot deadlock.
        ordered = sorted(changes, key=lambda change: change.sku)
        return [update_product(**change.model_dump(exclude_unset=True)) for change in ordered]


@router.get("/{path:sku}", response=ProductOut)
def get_product(request: HttpRequest, sku: str) -> Product:
    return get_object_or_404(Product, sku=storable(sku))


@router.api_operation(["PATCH", "PUT"], "/{path:sku}", auth=_may_change, response=ProductOut)
def change_product(request: HttpRequest, sku: str, change: ProductChange) -> Product:
    """A new SKU is added, and needs a name and a price. Waiting drafts that quote it are refreshed."""
    return update_product(sku, **change.model_dump(exclude_unset=True))
