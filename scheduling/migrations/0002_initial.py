import uuid

import django.contrib.postgres.constraints
import django.contrib.postgres.fields.ranges
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import config.encryption


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("scheduling", "0001_extensions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Calendar",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "length_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(480),
                        ],
                        verbose_name="length of a meeting, in minutes",
                    ),
                ),
                (
                    "buffer_minutes",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Kept free before and after each meeting and busy time.",
                        validators=[django.core.validators.MaxValueValidator(240)],
                        verbose_name="buffer, in minutes",
                    ),
                ),
                (
                    "notice_hours",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="No time sooner than this is offered.",
                        validators=[django.core.validators.MaxValueValidator(1440)],
                        verbose_name="minimum notice, in hours",
                    ),
                ),
                (
                    "hold_hours",
                    models.PositiveSmallIntegerField(
                        default=48,
                        help_text="How long a time is kept for a customer while its approval waits.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="hold, in hours",
                    ),
                ),
                (
                    "location",
                    models.CharField(
                        blank=True,
                        help_text="An address or a video link, for invitations.",
                        max_length=300,
                        verbose_name="place",
                    ),
                ),
                ("feed_token", config.encryption.EncryptedTextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name": "meeting settings",
                "verbose_name_plural": "meeting settings",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_calendar")],
            },
        ),
        migrations.CreateModel(
            name="ExternalCalendar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("ics", "ICS address (read only)"), ("caldav", "CalDAV")],
                        default="ics",
                        max_length=6,
                        verbose_name="kind",
                    ),
                ),
                ("url", config.encryption.EncryptedTextField(verbose_name="address")),
                ("username", models.CharField(blank=True, max_length=200, verbose_name="user name")),
                ("password", config.encryption.EncryptedTextField(blank=True, verbose_name="password")),
                (
                    "receives_meetings",
                    models.BooleanField(
                        default=False,
                        help_text="For one CalDAV calendar.",
                        verbose_name="write meetings here",
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "busy",
                    models.JSONField(
                        default=list, editable=False, help_text="As last read, for the week view only."
                    ),
                ),
                ("read_at", models.DateTimeField(editable=False, null=True, verbose_name="last read")),
                ("error", models.TextField(blank=True, editable=False, verbose_name="problem")),
            ],
            options={
                "verbose_name": "connected calendar",
                "verbose_name_plural": "connected calendars",
                "ordering": ["name"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("receives_meetings", False), ("kind", "caldav"), _connector="OR"),
                        name="only_caldav_is_written",
                        violation_error_message="Meetings can only be written to a CalDAV calendar.",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("receives_meetings", True)),
                        fields=("receives_meetings",),
                        name="one_calendar_is_written",
                        violation_error_message="Meetings are already written to another calendar.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Meeting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField(db_index=True, verbose_name="start")),
                ("end", models.DateTimeField(verbose_name="end")),
                ("attendee", models.CharField(db_index=True, max_length=320, verbose_name="attendee")),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                ("subject", models.CharField(blank=True, max_length=200, verbose_name="subject")),
                ("language", models.CharField(max_length=8, verbose_name="language")),
                (
                    "their_uid",
                    models.CharField(
                        blank=True,
                        help_text="Of the invitation with which the attendee asked.",
                        max_length=255,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sequence", models.PositiveIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[("booked", "Booked"), ("cancelled", "Cancelled")],
                        default="booked",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "response",
                    models.CharField(
                        choices=[
                            ("NEEDS-ACTION", "No answer yet"),
                            ("ACCEPTED", "Accepted"),
                            ("TENTATIVE", "Maybe"),
                            ("DECLINED", "Declined"),
                        ],
                        default="NEEDS-ACTION",
                        max_length=12,
                        verbose_name="attendee's answer",
                    ),
                ),
                (
                    "confirmation_failed",
                    models.BooleanField(default=False, verbose_name="confirmation not sent"),
                ),
                (
                    "written_sequence",
                    models.PositiveIntegerField(help_text="The version that CalDAV has.", null=True),
                ),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="updated"),
                ),
            ],
            options={
                "verbose_name": "meeting",
                "verbose_name_plural": "meetings",
                "ordering": ["start"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("start__lt", models.F("end"))), name="meeting_has_a_length"
                    ),
                    django.contrib.postgres.constraints.ExclusionConstraint(
                        condition=models.Q(("status", "booked")),
                        expressions=[
                            (
                                models.Func(
                                    "start",
                                    "end",
                                    function="TSTZRANGE",
                                    output_field=django.contrib.postgres.fields.ranges.DateTimeRangeField(),
                                ),
                                "&&",
                            )
                        ],
                        name="no_overlapping_meetings",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ClosedDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.DateField(verbose_name="day")),
                ("last", models.DateField(blank=True, null=True, verbose_name="last day, if several")),
                ("yearly", models.BooleanField(default=False, verbose_name="every year")),
                ("reason", models.CharField(blank=True, max_length=100, verbose_name="reason")),
                (
                    "calendar",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="closed_days",
                        to="scheduling.calendar",
                    ),
                ),
            ],
            options={
                "verbose_name": "holiday or closed day",
                "verbose_name_plural": "holidays and closed days",
                "ordering": ["first"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("last", None), ("last__gte", models.F("first")), _connector="OR"),
                        name="closed_days_in_order",
                        violation_error_message="The last day cannot come before the first.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="CalendarChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField(db_index=True, verbose_name="start")),
                ("end", models.DateTimeField(verbose_name="end")),
                ("attendee", models.CharField(db_index=True, max_length=320, verbose_name="attendee")),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                ("subject", models.CharField(blank=True, max_length=200, verbose_name="subject")),
                ("language", models.CharField(max_length=8, verbose_name="language")),
                (
                    "their_uid",
                    models.CharField(
                        blank=True,
                        help_text="Of the invitation with which the attendee asked.",
                        max_length=255,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("book", "Book"), ("move", "Move"), ("cancel", "Cancel")], max_length=6
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("approved", "Approved"),
                            ("done", "Done"),
                            ("released", "Released"),
                        ],
                        db_index=True,
                        default="proposed",
                        max_length=8,
                    ),
                ),
                (
                    "reference",
                    models.CharField(help_text="The request that this change answers.", max_length=64),
                ),
                (
                    "outside",
                    models.BooleanField(default=False, help_text="Proposed by an outside MCP client."),
                ),
                ("held_until", models.DateTimeField(null=True)),
                (
                    "meeting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="scheduling.meeting",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["reference"], name="change_by_reference")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state__in", ["proposed", "approved"])),
                        fields=("reference",),
                        name="one_waiting_change_per_request",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="OpeningHours",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        verbose_name="weekday",
                    ),
                ),
                ("opens", models.TimeField(verbose_name="from")),
                ("closes", models.TimeField(verbose_name="until")),
                (
                    "calendar",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hours",
                        to="scheduling.calendar",
                    ),
                ),
            ],
            options={
                "verbose_name": "opening hours",
                "verbose_name_plural": "opening hours",
                "ordering": ["weekday", "opens"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("opens__lt", models.F("closes"))),
                        name="opens_before_it_closes",
                        violation_error_message="The hours must end after they begin.",
                    )
                ],
            },
        ),
    ]
