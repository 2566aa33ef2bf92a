from decimal import Decimal

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import knowledge.languages
import knowledge.models.shop


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("knowledge", "0001_extensions"),
    ]

    operations = [
        migrations.CreateModel(
            name="CatalogueSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "location",
                    models.CharField(
                        help_text="A full path on the machine that runs the workers, or a link to a CSV or xlsx file.",
                        max_length=1000,
                        unique=True,
                        verbose_name="file or web address",
                    ),
                ),
                (
                    "minutes",
                    models.PositiveIntegerField(
                        default=60,
                        validators=[django.core.validators.MinValueValidator(5)],
                        verbose_name="minutes between imports",
                    ),
                ),
                (
                    "retire_missing",
                    models.BooleanField(
                        default=False, verbose_name="retire products that it no longer lists"
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="enabled")),
                ("tried_at", models.DateTimeField(editable=False, null=True, verbose_name="last tried")),
                (
                    "imported_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last imported"),
                ),
                ("problem", models.TextField(blank=True, editable=False, verbose_name="problem")),
            ],
            options={
                "verbose_name": "scheduled import",
                "verbose_name_plural": "scheduled imports",
            },
        ),
        migrations.CreateModel(
            name="CatalogueUpload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="CatalogueWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("term", models.TextField(unique=True)),
                ("spelling", models.TextField()),
                ("vector", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sku", models.CharField(max_length=100, unique=True, verbose_name="SKU")),
                ("name", models.CharField(max_length=500, verbose_name="name")),
                (
                    "price",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=14,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                        verbose_name="price",
                    ),
                ),
                (
                    "stock",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Leave empty when it is not known. 0 is sold out.",
                        null=True,
                        verbose_name="stock",
                    ),
                ),
                (
                    "active",
                    models.BooleanField(
                        default=True, help_text="A retired product is never quoted.", verbose_name="on sale"
                    ),
                ),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="other names",
                    ),
                ),
                (
                    "confirmed_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="figures from"
                    ),
                ),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, editable=False, size=None
                    ),
                ),
            ],
            options={
                "verbose_name": "product",
                "verbose_name_plural": "products",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["terms"], name="product_terms"
                    )
                ],
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("price__gte", 0)), name="price_not_negative")
                ],
            },
        ),
        migrations.CreateModel(
            name="LearntAlias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("phrase", models.CharField(max_length=200, verbose_name="customer’s words")),
                ("key", models.TextField(editable=False, unique=True)),
                (
                    "message_id",
                    models.BigIntegerField(
                        db_index=True, editable=False, null=True, verbose_name="learnt from message"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="learnt on")),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="learnt_aliases",
                        to="knowledge.product",
                        verbose_name="product",
                    ),
                ),
            ],
            options={
                "verbose_name": "learnt product name",
                "verbose_name_plural": "learnt product names",
            },
        ),
        migrations.CreateModel(
            name="Shop",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("address", models.EmailField(max_length=254, verbose_name="e-mail address")),
                (
                    "currency",
                    models.CharField(
                        default="USD",
                        max_length=3,
                        validators=[knowledge.models.shop.validate_currency],
                        verbose_name="currency",
                    ),
                ),
                (
                    "timezone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[knowledge.models.shop.validate_timezone],
                        verbose_name="time zone",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=knowledge.languages.choices,
                        default="en",
                        max_length=8,
                        verbose_name="language",
                    ),
                ),
                (
                    "order_url",
                    models.CharField(
                        blank=True,
                        help_text="Links order numbers for staff, like https://shop.example/admin/orders/{number}",
                        max_length=500,
                        validators=[knowledge.models.shop.validate_order_url],
                        verbose_name="order page",
                    ),
                ),
                (
                    "alert_address",
                    models.EmailField(
                        blank=True,
                        help_text="Told at once when urgent mail arrives.",
                        max_length=254,
                        verbose_name="alert address",
                    ),
                ),
                (
                    "allow_private_urls",
                    models.BooleanField(
                        default=False,
                        help_text="Lets catalogues, documents and calendars be fetched from your own network.",
                        verbose_name="allow private web addresses",
                    ),
                ),
            ],
            options={
                "verbose_name": "shop",
                "verbose_name_plural": "shop",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_shop")],
            },
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=knowledge.languages.choices, max_length=8, verbose_name="language"
                    ),
                ),
                ("key", models.CharField(max_length=100, verbose_name="sentence")),
                ("text", models.TextField(blank=True, verbose_name="text")),
            ],
            options={
                "verbose_name": "reply wording",
                "verbose_name_plural": "reply wording",
                "constraints": [
                    models.UniqueConstraint(fields=("language", "key"), name="one_wording_per_sentence")
                ],
            },
        ),
    ]
