import uuid
from decimal import Decimal

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import knowledge.languages
import knowledge.models.shop


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("knowledge", "0001_extensions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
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
                (
                    "decimal_mark",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "As the file shows"),
                            (",", "Comma: 1.299,90"),
                            (".", "Point: 1,299.90"),
                        ],
                        max_length=1,
                        verbose_name="decimal mark",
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
                ("decimal_mark", models.CharField(blank=True, max_length=1)),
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
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.TextField(blank=True, verbose_name="subject")),
                ("text", models.TextField(blank=True, verbose_name="text")),
                ("categories", models.JSONField(verbose_name="categories")),
                ("vector", models.BinaryField(null=True)),
                (
                    "message_id",
                    models.BigIntegerField(
                        editable=False, null=True, unique=True, verbose_name="learnt from message"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="learnt on")),
            ],
            options={
                "verbose_name": "corrected category",
                "verbose_name_plural": "corrected categories",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=500, unique=True, verbose_name="name")),
                ("text", models.TextField(blank=True, verbose_name="text")),
                (
                    "content_hash",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.text.MD5(
                            django.db.models.functions.text.Concat(
                                "name", "text", output_field=models.TextField()
                            )
                        ),
                        output_field=models.CharField(max_length=32),
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("written", "Written here"),
                            ("upload", "Uploaded"),
                            ("web", "Web page"),
                            ("file", "File on the server"),
                            ("shop", "Shop folder"),
                        ],
                        default="written",
                        max_length=8,
                        verbose_name="origin",
                    ),
                ),
                ("url", models.URLField(blank=True, max_length=1000, verbose_name="web address")),
                ("path", models.TextField(blank=True, verbose_name="path")),
                ("folder", models.TextField(blank=True, verbose_name="folder")),
                ("file_hash", models.CharField(blank=True, editable=False, max_length=64)),
                ("problem", models.TextField(blank=True, verbose_name="problem")),
                ("fetched_at", models.DateTimeField(blank=True, null=True, verbose_name="last fetched")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="changed")),
            ],
            options={
                "verbose_name": "document",
                "verbose_name_plural": "documents",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="SavedAnswer",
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
                (
                    "message_id",
                    models.BigIntegerField(blank=True, db_index=True, null=True, verbose_name="from message"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("question", models.CharField(max_length=500, verbose_name="question")),
                (
                    "answer",
                    models.TextField(
                        help_text="Quoted whole, so leave out greetings and names.", verbose_name="answer"
                    ),
                ),
                (
                    "content_hash",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.text.MD5(
                            django.db.models.functions.text.Concat(
                                "question", "answer", "language", output_field=models.TextField()
                            )
                        ),
                        output_field=models.CharField(max_length=32),
                    ),
                ),
            ],
            options={
                "verbose_name": "saved answer",
                "verbose_name_plural": "saved answers",
            },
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
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="When rules disagree, the lowest number wins.",
                        verbose_name="position",
                    ),
                ),
                ("sender", models.EmailField(blank=True, max_length=254, verbose_name="sender")),
                (
                    "domain",
                    models.CharField(
                        blank=True,
                        help_text="Like example.com. Its subdomains count too.",
                        max_length=253,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^@?[\\w-]+(\\.[\\w-]+)+$", "Give a domain, like example.com."
                            )
                        ],
                        verbose_name="sender’s domain",
                    ),
                ),
                (
                    "words",
                    models.TextField(
                        blank=True,
                        help_text="Words or phrases, one a line or with commas between them. One of them must be in the subject or the text. Capitals and accents make no difference.",
                        max_length=2000,
                        verbose_name="words",
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("product", "Product"),
                            ("policy", "Policy"),
                            ("meeting", "Meeting"),
                            ("order", "Order"),
                            ("complaint", "Complaint"),
                            ("business", "Business"),
                            ("other", "Other"),
                            ("thanks", "Thanks"),
                            ("newsletter", "Newsletter"),
                            ("spam", "Spam"),
                            ("automated", "Automated"),
                        ],
                        max_length=20,
                        verbose_name="category",
                    ),
                ),
                (
                    "ignore",
                    models.BooleanField(
                        default=False, help_text="File the mail with no reply.", verbose_name="ignore"
                    ),
                ),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        limit_choices_to={"is_active": True},
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="assign to",
                    ),
                ),
            ],
            options={
                "verbose_name": "sorting rule",
                "verbose_name_plural": "sorting rules",
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="SearchIndex",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("active", models.BooleanField(default=False)),
                ("whole", models.BooleanField(default=False)),
                ("sizes", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("active", True)), fields=("active",), name="one_active_index"
                    )
                ],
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
            name="Translation",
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
                (
                    "message_id",
                    models.BigIntegerField(blank=True, db_index=True, null=True, verbose_name="from message"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("source", models.TextField(verbose_name="original")),
                ("text", models.TextField(verbose_name="translation")),
            ],
            options={
                "verbose_name": "translation",
                "verbose_name_plural": "translations",
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.MD5("source"),
                        models.F("language"),
                        name="one_translation_per_excerpt",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="UnansweredQuestion",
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
                (
                    "message_id",
                    models.BigIntegerField(blank=True, db_index=True, null=True, verbose_name="from message"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                ("text", models.CharField(max_length=500, verbose_name="question")),
                ("topic", models.UUIDField(db_index=True, editable=False)),
                ("vector", models.BinaryField()),
            ],
            options={
                "verbose_name": "unanswered question",
                "verbose_name_plural": "unanswered questions",
                "constraints": [
                    models.UniqueConstraint(fields=("message_id", "topic"), name="one_topic_per_message")
                ],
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
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.CharField(max_length=64)),
                ("title", models.TextField()),
                ("heading", models.TextField()),
                ("text", models.TextField()),
                ("language", models.CharField(max_length=8)),
                ("sentences", models.JSONField()),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "words",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "vector_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="knowledge.document",
                    ),
                ),
                (
                    "saved_answer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="knowledge.savedanswer",
                    ),
                ),
                (
                    "index",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="knowledge.searchindex",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fields=["terms"], name="passage_terms"),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["vector_ids"], name="passage_vector_ids"
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("document", None), ("saved_answer", None), _connector="XOR"),
                        name="passage_has_one_source",
                    )
                ],
            },
        ),
    ]
