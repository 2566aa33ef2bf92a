import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import config.encryption
import triage.models.mailboxes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("triage", "0001_search_configuration"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ours", models.BooleanField(default=False)),
                (
                    "history",
                    models.BooleanField(default=False, help_text="From before Mailroom: it gets no draft."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("stored", "Stored, not read yet"),
                            ("queued", "Waiting for the agents"),
                            ("awaiting_approval", "Awaiting approval"),
                            ("needs_person", "Needs a person"),
                            ("filed", "Filed"),
                            ("sent", "Sent"),
                            ("rejected", "Draft rejected"),
                            ("superseded", "Superseded"),
                            ("failed", "Failed"),
                            ("history", "History"),
                        ],
                        default="stored",
                        max_length=20,
                        verbose_name="status",
                    ),
                ),
                ("error", models.TextField(blank=True, help_text="Why it failed.")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("source", models.TextField(blank=True, help_text="The file or folder that it came from.")),
                ("received_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("message_id", models.CharField(blank=True, db_index=True, max_length=998)),
                ("in_reply_to", models.CharField(blank=True, db_index=True, max_length=998)),
                (
                    "references",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("from_name", models.TextField(blank=True)),
                ("from_address", models.CharField(blank=True, max_length=320)),
                (
                    "reply_to",
                    models.CharField(blank=True, help_text="Where a reply must go.", max_length=320),
                ),
                (
                    "to",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "cc",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("subject", models.TextField(blank=True, verbose_name="subject")),
                ("date", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date")),
                (
                    "utc_offset",
                    models.DurationField(blank=True, help_text="Of the sender's clock.", null=True),
                ),
                ("text", models.TextField(blank=True, help_text="The sender's new text.")),
                ("full_text", models.TextField(blank=True, help_text="With the quoted history.")),
                ("html", models.TextField(blank=True, help_text="As it arrived: not safe to show.")),
                ("calendar", models.TextField(blank=True)),
                ("machine", models.CharField(blank=True, max_length=16)),
                (
                    "corrected_categories",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=16), blank=True, default=list, size=None
                    ),
                ),
                (
                    "search",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.contrib.postgres.search.SearchVector(
                            django.db.models.functions.text.Left("subject", 1000),
                            django.db.models.functions.text.Left("from_name", 200),
                            "from_address",
                            django.db.models.functions.text.Left("text", 50000),
                            config="unaccented",
                        ),
                        output_field=django.contrib.postgres.search.SearchVectorField(),
                    ),
                ),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "correspondent",
                    models.CharField(blank=True, db_index=True, max_length=320, verbose_name="correspondent"),
                ),
                ("correspondent_name", models.TextField(blank=True)),
                ("subject", models.TextField(blank=True, verbose_name="subject")),
                (
                    "subject_key",
                    models.TextField(blank=True, help_text="The subject, folded and without Re: or ENC:."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("working", "Agents at work"),
                            ("to_approve", "To approve"),
                            ("needs_person", "Needs a person"),
                            ("sending", "Sending"),
                            ("waiting", "Waiting"),
                            ("filed", "Filed"),
                            ("closed", "Closed"),
                            ("failed", "Failed"),
                        ],
                        default="working",
                        max_length=16,
                        verbose_name="status",
                    ),
                ),
                (
                    "categories",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=16), blank=True, default=list, size=None
                    ),
                ),
                ("urgent", models.BooleanField(default=False, verbose_name="urgent")),
                ("snoozed_until", models.DateTimeField(blank=True, null=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "waiting_since",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="The oldest unanswered mail."
                    ),
                ),
                ("last_message_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "conversation",
                "verbose_name_plural": "conversations",
            },
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.EmailField(max_length=254, unique=True, verbose_name="e-mail address")),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="The shop's name if left empty.",
                        max_length=200,
                        verbose_name="sender's name",
                    ),
                ),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.EmailField(max_length=254),
                        blank=True,
                        default=list,
                        help_text="Your other addresses whose mail arrives here, separated by commas.",
                        size=None,
                        verbose_name="other addresses",
                    ),
                ),
                (
                    "signature",
                    models.TextField(
                        blank=True, help_text="Added below every reply.", verbose_name="signature"
                    ),
                ),
                (
                    "login",
                    models.CharField(
                        choices=[
                            ("password", "Password or app password"),
                            ("google", "Google (OAuth2)"),
                            ("microsoft", "Microsoft 365 (OAuth2)"),
                        ],
                        default="password",
                        max_length=12,
                        verbose_name="sign in with",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        blank=True,
                        help_text="The e-mail address if left empty.",
                        max_length=320,
                        verbose_name="user name",
                    ),
                ),
                ("password", config.encryption.EncryptedTextField(blank=True, verbose_name="password")),
                (
                    "ca_certificate",
                    models.TextField(
                        blank=True,
                        help_text="Only for a server with a private or self-signed certificate, in PEM format.",
                        validators=[triage.models.mailboxes.validate_certificate],
                        verbose_name="own certificate authority",
                    ),
                ),
                (
                    "fetching",
                    models.BooleanField(
                        default=True,
                        help_text="Switch off for a mailbox that only sends.",
                        verbose_name="fetch mail",
                    ),
                ),
                (
                    "imap_host",
                    models.CharField(
                        blank=True,
                        max_length=253,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^([\\w-]{1,63}(\\.[\\w-]{1,63})*\\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)\\Z",
                                "Give only the server's name, like mail.example.com, without a port or “://”.",
                            )
                        ],
                        verbose_name="IMAP server",
                    ),
                ),
                (
                    "imap_port",
                    models.PositiveIntegerField(
                        default=993,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(65535),
                        ],
                        verbose_name="IMAP port",
                    ),
                ),
                (
                    "imap_security",
                    models.CharField(
                        choices=[
                            ("tls", "TLS"),
                            ("starttls", "STARTTLS"),
                            ("none", "None: the password and the mail travel unencrypted"),
                        ],
                        default="tls",
                        max_length=8,
                        verbose_name="IMAP security",
                    ),
                ),
                (
                    "inbox_folder",
                    models.CharField(default="INBOX", max_length=255, verbose_name="folder to read"),
                ),
                (
                    "sent_folder",
                    models.CharField(
                        blank=True,
                        help_text="Found by itself if left empty.",
                        max_length=255,
                        verbose_name="Sent folder",
                    ),
                ),
                (
                    "draft_days",
                    models.PositiveIntegerField(
                        default=2,
                        help_text="On first connection, unanswered mail this recent gets drafts. With 0, only new mail.",
                        validators=[django.core.validators.MaxValueValidator(36500)],
                        verbose_name="days of waiting mail to answer",
                    ),
                ),
                (
                    "history_days",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="Older mail, back to this many days, is brought in as history and gets no drafts.",
                        validators=[django.core.validators.MaxValueValidator(36500)],
                        verbose_name="days of history",
                    ),
                ),
                (
                    "mark_answered",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise Mailroom changes nothing in the folder that it reads.",
                        verbose_name="mark answered mail on the server",
                    ),
                ),
                (
                    "smtp_host",
                    models.CharField(
                        blank=True,
                        max_length=253,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^([\\w-]{1,63}(\\.[\\w-]{1,63})*\\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)\\Z",
                                "Give only the server's name, like mail.example.com, without a port or “://”.",
                            )
                        ],
                        verbose_name="SMTP server",
                    ),
                ),
                (
                    "smtp_port",
                    models.PositiveIntegerField(
                        default=587,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(65535),
                        ],
                        verbose_name="SMTP port",
                    ),
                ),
                (
                    "smtp_security",
                    models.CharField(
                        choices=[
                            ("tls", "TLS"),
                            ("starttls", "STARTTLS"),
                            ("none", "None: the password and the mail travel unencrypted"),
                        ],
                        default="starttls",
                        max_length=8,
                        verbose_name="SMTP security",
                    ),
                ),
                (
                    "smtp_username",
                    models.CharField(
                        blank=True,
                        help_text="Only if sending has its own login.",
                        max_length=320,
                        verbose_name="SMTP user name",
                    ),
                ),
                (
                    "smtp_password",
                    config.encryption.EncryptedTextField(blank=True, verbose_name="SMTP password"),
                ),
                (
                    "sends_per_minute",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="mails a minute, at most",
                    ),
                ),
                ("oauth_client_id", models.CharField(blank=True, max_length=255, verbose_name="client ID")),
                (
                    "oauth_client_secret",
                    config.encryption.EncryptedTextField(blank=True, verbose_name="client secret"),
                ),
                (
                    "oauth_tenant",
                    models.CharField(
                        blank=True,
                        help_text="The directory ID, for an application that is registered for one organisation.",
                        max_length=255,
                        validators=[django.core.validators.RegexValidator("^[\\w.-]+\\Z")],
                        verbose_name="Microsoft tenant",
                    ),
                ),
                (
                    "oauth_consent_url",
                    models.URLField(
                        blank=True,
                        help_text="Only to replace the provider's usual one.",
                        validators=[triage.models.mailboxes.validate_encrypted_url],
                        verbose_name="authorisation address",
                    ),
                ),
                (
                    "oauth_token_url",
                    models.URLField(
                        blank=True,
                        help_text="Only to replace the provider's usual one.",
                        validators=[triage.models.mailboxes.validate_encrypted_url],
                        verbose_name="token address",
                    ),
                ),
                ("refresh_token", config.encryption.EncryptedTextField(blank=True, editable=False)),
                ("access_token", config.encryption.EncryptedTextField(blank=True, editable=False)),
                ("access_expires_at", models.DateTimeField(editable=False, null=True)),
                (
                    "changed_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, help_text="By the owner."
                    ),
                ),
                ("fetched_at", models.DateTimeField(editable=False, null=True, verbose_name="last fetched")),
                ("caught_up_until", models.DateTimeField(editable=False, null=True)),
                ("fetch_error", models.TextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name": "mailbox",
                "verbose_name_plural": "mailboxes",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SavedReply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=100, unique=True, verbose_name="title")),
                (
                    "body",
                    models.TextField(
                        help_text="{customer}, {order}, {me} and {shop} are filled in for you. Put anything else that must be filled in before sending in double brackets: [[tracking code]].",
                        verbose_name="text",
                    ),
                ),
            ],
            options={
                "verbose_name": "saved reply",
                "verbose_name_plural": "saved replies",
                "ordering": ["title"],
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="alert",
                        serialize=False,
                        to="triage.message",
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True, help_text="Empty once it has been claimed.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RawMail",
            fields=[
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="raw",
                        serialize=False,
                        to="triage.message",
                    ),
                ),
                (
                    "digest",
                    models.CharField(db_index=True, help_text="SHA-256 of the content.", max_length=64),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="The program that will use it.", max_length=100, verbose_name="name"
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("hint", models.CharField(editable=False, max_length=16, verbose_name="starts with")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("used_at", models.DateTimeField(editable=False, null=True, verbose_name="last used")),
                (
                    "user",
                    models.ForeignKey(
                        help_text="The token may do what this person may do, and stops working if they are deactivated.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="acts as",
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
                "verbose_name_plural": "API tokens",
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filename", models.TextField()),
                ("content_type", models.TextField()),
                ("size", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
                ("content_id", models.TextField(blank=True)),
                ("inline", models.BooleanField(default=False, help_text="Part of the HTML, such as a logo.")),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="triage.message",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AutoReplyRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        choices=[("product", "Product"), ("policy", "Policy")],
                        max_length=16,
                        unique=True,
                        verbose_name="category",
                    ),
                ),
                ("enabled", models.BooleanField(default=False, verbose_name="send without approval")),
                (
                    "daily_cap",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="Further drafts wait for a person. This also stops two machines answering each other.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="most replies to one sender in 24 hours",
                    ),
                ),
            ],
            options={
                "verbose_name": "automatic reply rule",
                "verbose_name_plural": "automatic replies",
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("category__in", ("product", "policy"))),
                        name="auto_reply_category",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="message",
            name="conversation",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="triage.conversation",
            ),
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("decided", "Decided"),
                            ("claimed", "Being carried out"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("superseded", "Superseded"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=12,
                        verbose_name="state",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0, help_text="Of the current draft.")),
                ("needs_person", models.BooleanField(default=False, verbose_name="needs a person")),
                ("decision", models.JSONField(blank=True, null=True)),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                ("automatic", models.BooleanField(default=False)),
                ("resume_at", models.DateTimeField(blank=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "error",
                    models.TextField(blank=True, help_text="Why the last decision could not be carried out."),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="approvals",
                        to="triage.conversation",
                    ),
                ),
            ],
            options={
                "verbose_name": "approval",
                "verbose_name_plural": "approvals",
                "permissions": [("decide_approval", "Can approve, edit and reject drafts")],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("approved", "approved the draft"),
                            ("rejected", "rejected the draft"),
                            ("revised", "asked for a change to the draft"),
                            ("undone", "undid the decision"),
                            ("superseded", "withdrew the draft for a newer mail"),
                            ("returned", "returned the draft because its facts changed"),
                            ("recategorised", "corrected the category"),
                            ("wrote", "wrote a mail"),
                            ("retried", "tried again"),
                            ("cancelled", "cancelled an outgoing mail"),
                            ("confirmed", "confirmed that a mail was sent"),
                            ("assigned", "assigned the conversation"),
                            ("noted", "left a note"),
                            ("snoozed", "snoozed the conversation"),
                            ("closed", "closed the conversation"),
                            ("reopened", "reopened the conversation"),
                        ],
                        max_length=16,
                        verbose_name="what",
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("diff", models.TextField(blank=True, help_text="A person's edit, as a unified diff.")),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="when"
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="who",
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="triage.conversation",
                    ),
                ),
            ],
            options={
                "verbose_name": "audit event",
                "verbose_name_plural": "audit trail",
            },
        ),
        migrations.AddField(
            model_name="message",
            name="mailbox",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to="triage.mailbox"
            ),
        ),
        migrations.CreateModel(
            name="FolderCursor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sent", models.BooleanField(help_text="The Sent folder, not the inbox.")),
                ("numbering", models.TextField(help_text="The server, user, folder and UIDVALIDITY.")),
                ("last_uid", models.BigIntegerField(default=0)),
                (
                    "failures",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="To fetch the mail after last_uid."
                    ),
                ),
                (
                    "backlog_end",
                    models.BigIntegerField(help_text="The last UID that was there when it was first seen."),
                ),
                (
                    "fetch_since",
                    models.DateTimeField(help_text="Backlog older than this stays on the server."),
                ),
                ("draft_since", models.DateTimeField(help_text="Backlog older than this is history.")),
                (
                    "mailbox",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cursors",
                        to="triage.mailbox",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="conversation",
            name="mailbox",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to="triage.mailbox"
            ),
        ),
        migrations.CreateModel(
            name="Outgoing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("failed", "Refused"),
                            ("bounced", "Bounced"),
                            ("uncertain", "Uncertain"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=12,
                        verbose_name="state",
                    ),
                ),
                ("message_id", models.CharField(max_length=998, unique=True, verbose_name="Message-ID")),
                ("to", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                (
                    "cc",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("subject", models.TextField(verbose_name="subject")),
                ("body", models.TextField(verbose_name="text")),
                ("invitation", models.JSONField(blank=True, null=True)),
                ("automatic", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True, verbose_name="problem")),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                ("send_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="due")),
                (
                    "checked_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When its facts were last checked."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(blank=True, null=True, verbose_name="sent")),
                (
                    "released_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When a person last said to send it."
                    ),
                ),
                (
                    "insisted",
                    models.BooleanField(
                        default=False, help_text="Goes even if a colleague may have answered."
                    ),
                ),
                (
                    "claim",
                    models.UUIDField(
                        blank=True, help_text="Of the attempt that may record an outcome.", null=True
                    ),
                ),
                ("attempted_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("crashes", models.PositiveSmallIntegerField(default=0)),
                ("handed_over", models.BinaryField(null=True)),
                (
                    "reached",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        help_text="Never written to again.",
                        size=None,
                    ),
                ),
                (
                    "copy_at",
                    models.DateTimeField(blank=True, help_text="When its copy to Sent is due.", null=True),
                ),
                ("copy_error", models.TextField(blank=True, verbose_name="problem copying to Sent")),
                (
                    "approval",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outgoing",
                        to="triage.approval",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outgoing",
                        to="triage.conversation",
                    ),
                ),
                (
                    "mailbox",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="triage.mailbox",
                        verbose_name="sent as",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replies",
                        to="triage.message",
                    ),
                ),
                (
                    "sent_message",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="outgoing",
                        to="triage.message",
                    ),
                ),
            ],
            options={
                "verbose_name": "outgoing mail",
                "verbose_name_plural": "outbox",
            },
        ),
        migrations.CreateModel(
            name="OutgoingFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filename", models.TextField()),
                ("content_type", models.TextField()),
                ("size", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
                (
                    "outgoing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="triage.outgoing",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("typing", models.BooleanField(default=False)),
                ("seen_at", models.DateTimeField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="presences",
                        to="triage.conversation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "proposal_id",
                    models.BigIntegerField(help_text="The calendar change.", null=True, unique=True),
                ),
                ("thread_id", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("graph_version", models.PositiveSmallIntegerField()),
                ("reading", models.JSONField(default=dict)),
                ("steps", models.JSONField(default=list)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "finished_at",
                    models.DateTimeField(help_text="From then on it needs no checkpoint.", null=True),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="triage.conversation",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="triage.message",
                    ),
                ),
                (
                    "reopens",
                    models.ForeignKey(
                        help_text="Whose reply went out of date.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="triage.approval",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="approval",
            name="run",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="approval", to="triage.run"
            ),
        ),
        migrations.CreateModel(
            name="StaffQuestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("steps", models.JSONField(default=list)),
                ("reply", models.JSONField(null=True)),
                ("failed", models.BooleanField(default=False)),
                ("asked_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("token", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "outgoing",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="triage.outgoing"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("result", models.JSONField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                (
                    "interrupt_id",
                    models.CharField(help_text="The pause that this version answers.", max_length=64),
                ),
                ("to", models.CharField(max_length=320)),
                (
                    "cc",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("subject", models.TextField()),
                ("body", models.TextField(help_text="As the agents wrote it.")),
                ("text", models.TextField(help_text="With a person's edits: this is what goes out.")),
                (
                    "author",
                    models.CharField(help_text="“built-in”, or the chat model's name.", max_length=200),
                ),
                ("findings", models.JSONField(default=dict)),
                ("facts", models.JSONField(default=list)),
                ("notices", models.JSONField(default=list)),
                ("changes", models.JSONField(default=list)),
                (
                    "skus",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        help_text="Quoted or offered.",
                        size=None,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "approval",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="triage.approval",
                    ),
                ),
                (
                    "edited_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("approval", "version"), name="one_draft_per_version")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="message",
            index=django.contrib.postgres.indexes.GinIndex(fields=["search"], name="message_search"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status__in", ["stored", "queued"])), fields=["id"], name="message_unread"
            ),
        ),
        migrations.AddConstraint(
            model_name="foldercursor",
            constraint=models.UniqueConstraint(fields=("mailbox", "sent"), name="one_cursor_per_folder"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                fields=["status", "-urgent", "waiting_since", "id"], name="conversation_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["status", "-last_message_at"], name="conversation_recent"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["-last_message_at", "-id"], name="conversation_all"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("urgent", True)), fields=["-last_message_at"], name="conversation_urgent"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["assignee", "status"], name="conversation_assigned"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("snoozed_until__isnull", False)),
                fields=["snoozed_until", "id"],
                name="conversation_snoozed",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["categories"], name="conversation_categories"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["correspondent", "subject_key"], name="conversation_subject"),
        ),
        migrations.AddIndex(
            model_name="outgoing",
            index=models.Index(
                condition=models.Q(("handed_over__isnull", False)), fields=["id"], name="outgoing_open"
            ),
        ),
        migrations.AddIndex(
            model_name="outgoing",
            index=models.Index(
                condition=models.Q(("copy_at__isnull", False)), fields=["copy_at"], name="outgoing_copy"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("finished_at", None)), fields=["id"], name="run_unfinished"
            ),
        ),
        migrations.AddConstraint(
            model_name="approval",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["open", "decided", "claimed"])),
                fields=("conversation",),
                name="one_open_approval_per_conversation",
            ),
        ),
    ]
