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
