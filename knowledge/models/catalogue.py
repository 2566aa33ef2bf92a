"""The products, the words that find them, and where they are imported from."""

from decimal import Decimal
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from knowledge.catalogue import terms as indexing

SKU_LIMIT = 100
NAME_LIMIT = 500
DECIMAL_MARKS = [("", _("As the file shows")), (",", _("Comma: 1.299,90")), (".", _("Point: 1,299.90"))]


class Product(models.Model):
    sku = models.CharField(_("SKU"), max_length=SKU_LIMIT, unique=True)
    name = models.CharField(_("name"), max_length=NAME_LIMIT)
    price = models.DecimalField(
        _("price"), max_digits=14, decimal_places=2, validators=[MinValueValidator(Decimal(0))]
    )
    stock = models.PositiveIntegerField(
        _("stock"), null=True, blank=True, help_text=_("Leave empty when it is not known. 0 is sold out.")
    )
    active = models.BooleanField(
        _("on sale"), default=True, help_text=_("A retired product is never quoted.")
    )
    aliases = ArrayField(models.TextField(), verbose_name=_("other names"), default=list, blank=True)
    confirmed_at = models.DateTimeField(_("figures from"), default=timezone.now, editable=False)
    terms = ArrayField(models.TextField(), default=list, editable=False)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        # A pending list would make look-ups slow from a large import until the next vacuum.
        indexes = [GinIndex(name="product_terms", fields=["terms"], fastupdate=False)]
        constraints = [models.CheckConstraint(condition=models.Q(price__gte=0), name="price_not_negative")]

    def __str__(self) -> str:
        return f"{self.name} ({self.sku})"

    def save(self, **options: Any) -> None:
        """Keeps the search index in step with the row."""
        self.terms, words = indexing.of_product(self.sku, self.name, self.aliases)
        super().save(**options)
        CatalogueWord.add(words)


class CatalogueWord(models.Model):
    """A word that some product's name has. Typos and other languages are matched against these."""

    term = models.TextField(unique=True)
    spelling = models.TextField()
    vector = models.BinaryField(null=True)  # filled in when first needed

    def __str__(self) -> str:
        return self.spelling

    @staticmethod
    def add(spellings: dict[str, str]) -> None:
        rows = [CatalogueWord(term=term, spelling=spelling) for term, spelling in spellings.items()]
        CatalogueWord.objects.bulk_create(rows, ignore_conflicts=True, batch_size=5000)


class LearntAlias(models.Model):
    """A customer's words for a product, taught by an approver. Imports leave these alone."""

    product = models.ForeignKey(Product, models.CASCADE, "learnt_aliases", verbose_name=_("product"))
    phrase = models.CharField(_("customer’s words"), max_length=200)
    key = models.TextField(unique=True, editable=False)
    message_id = models.BigIntegerField(_("learnt from message"), null=True, editable=False, db_index=True)
    created_at = models.DateTimeField(_("learnt on"), auto_now_add=True)

    class Meta:
        verbose_name = _("learnt product name")
        verbose_name_plural = _("learnt product names")

    def __str__(self) -> str:
        return self.phrase


class CatalogueSource(models.Model):
    """A file or web address that is imported again and again."""

    location = models.CharField(
        _("file or web address"),
        max_length=1000,
        unique=True,
        help_text=_("A full path on the machine that runs the workers, or a link to a CSV or xlsx file."),
    )
    minutes = models.PositiveIntegerField(
        _("minutes between imports"), default=60, validators=[MinValueValidator(5)]
    )
    retire_missing = models.BooleanField(_("retire products that it no longer lists"), default=False)
    decimal_mark = models.CharField(_("decimal mark"), max_length=1, blank=True, choices=DECIMAL_MARKS)
    enabled = models.BooleanField(_("enabled"), default=True)
    tried_at = models.DateTimeField(_("last tried"), null=True, editable=False)
    imported_at = models.DateTimeField(_("last imported"), null=True, editable=False)
    problem = models.TextField(_("problem"), blank=True, editable=False)

    class Meta:
        verbose_name = _("scheduled import")
        verbose_name_plural = _("scheduled imports")

    def __str__(self) -> str:
        # The rest of a link often holds a token.
        return self.location.partition("?")[0]

    @property
    def is_url(self) -> bool:
        return self.location.lower().startswith(("http://", "https://"))


class CatalogueUpload(models.Model):
    """An uploaded file, kept from its preview until it is confirmed."""

    name = models.CharField(max_length=255)
    content = models.BinaryField()
    decimal_mark = models.CharField(max_length=1, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
