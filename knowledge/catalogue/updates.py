"""Changes to single products. Each tells the drafts that quote them."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.models import Product
from knowledge.signals import products_changed
from knowledge.text import storable

QUOTED_FIELDS = ("name", "price", "stock", "active")
EDITABLE_FIELDS = (*QUOTED_FIELDS, "aliases")


def announce(skus: Iterable[str]) -> None:
    if changed := list(skus):
        transaction.on_commit(lambda: products_changed.send(sender=Product, skus=changed), robust=True)


@transaction.atomic
def save_product(product: Product) -> None:
    before = Product.objects.filter(pk=product.pk).values("sku", *QUOTED_FIELDS).first()
    product.confirmed_at = timezone.now()
    product.save()
    if before is None:
        announce([product.sku])
    elif any(getattr(product, field) != value for field, value in before.items()):
        announce(dict.fromkeys([before["sku"], product.sku]))


@transaction.atomic
def update_product(sku: str, **fields: Any) -> Product:
    """Change the given fields. A new SKU is added, and needs a name and a price."""
    if unknown := sorted(set(fields) - set(EDITABLE_FIELDS)):
        raise MailroomError(_("A product has no field “%(field)s”.") % {"field": unknown[0]})
    if any(
        storable(text) != text for text in (sku, fields.get("name") or "", *(fields.get("aliases") or ()))
    ):
        raise MailroomError(_("The text holds characters that cannot be stored."))
    product = Product.objects.select_for_update().filter(sku=sku).first() or Product(sku=sku)
    for field, value in fields.items():
        setattr(product, field, value)
    product.aliases = product.aliases or []
    try:
        product.full_clean()
    except ValidationError as error:
        problems = (f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
        raise MailroomError(f"{sku}: {' '.join(problems)}") from error
    save_product(product)
    return product


@transaction.atomic
def set_active(products: QuerySet[Product], *, active: bool) -> int:
    changing = products.exclude(active=active)
    announce(changing.values_list("sku", flat=True))
    return changing.update(active=active)


@transaction.atomic
def delete_products(products: QuerySet[Product]) -> None:
    announce(products.values_list("sku", flat=True))
    products.delete()
