import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("triage", "0001_search_configuration"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
            ],
        ),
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
                ("in_reply_to", models.CharField(blank=True, max_length=998)),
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
                (
                    "mailbox",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="triage.mailbox",
                    ),
                ),
            ],
            options={
                "verbose_name": "conversation",
                "verbose_name_plural": "conversations",
            },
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
                ("content", models.BinaryField()),
            ],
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
        migrations.AddField(
            model_name="message",
            name="mailbox",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to="triage.mailbox"
            ),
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
                ("message_id", models.CharField(max_length=998, unique=True)),
                ("to", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                (
                    "cc",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("subject", models.TextField(verbose_name="subject")),
                ("body", models.TextField()),
                ("invitation", models.JSONField(blank=True, null=True)),
                ("automatic", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("send_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "checked_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When its facts were last checked."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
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
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "finished_at",
                    models.DateTimeField(help_text="When its checkpoints were pruned.", null=True),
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
            model_name="message",
            index=django.contrib.postgres.indexes.GinIndex(fields=["search"], name="message_search"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status__in", ["stored", "queued"])), fields=["id"], name="message_unread"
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
