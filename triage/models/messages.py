"""Mail as it arrived, and as it was read."""

import datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVector, SearchVectorField
from django.db import models
from django.db.models.functions import Left
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Message(models.Model):
    class Status(models.TextChoices):
        STORED = "stored", _("Stored, not read yet")
        QUEUED = "queued", _("Waiting for the agents")
        AWAITING_APPROVAL = "awaiting_approval", _("Awaiting approval")
        NEEDS_PERSON = "needs_person", _("Needs a person")
        FILED = "filed", _("Filed")
        SENT = "sent", _("Sent")  # ours, or a customer's whose approved reply is in the outbox
        REJECTED = "rejected", _("Draft rejected")
        SUPERSEDED = "superseded", _("Superseded")
        FAILED = "failed", _("Failed")
        HISTORY = "history", _("History")

    # Empty only while the status is STORED.
    conversation = models.ForeignKey("Conversation", models.CASCADE, null=True, related_name="messages")
    mailbox = models.ForeignKey("Mailbox", models.SET_NULL, null=True, blank=True)
    ours = models.BooleanField(default=False)
    history = models.BooleanField(default=False, help_text="From before Mailroom: it gets no draft.")
    status = models.CharField(_("status"), max_length=20, choices=Status, default=Status.STORED)
    error = models.TextField(blank=True, help_text="Why it failed.")
    attempts = models.PositiveSmallIntegerField(default=0)
    fingerprint = models.CharField(max_length=64, unique=True)
    source = models.TextField(blank=True, help_text="The file or folder that it came from.")
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    message_id = models.CharField(max_length=998, blank=True, db_index=True)  # in angle brackets
    in_reply_to = models.CharField(max_length=998, blank=True, db_index=True)
    references = ArrayField(models.TextField(), default=list, blank=True)
    from_name = models.TextField(blank=True)
    from_address = models.CharField(max_length=320, blank=True)
    reply_to = models.CharField(max_length=320, blank=True, help_text="Where a reply must go.")
    to = ArrayField(models.TextField(), default=list, blank=True)
    cc = ArrayField(models.TextField(), default=list, blank=True)
    subject = models.TextField(_("subject"), blank=True)
    date = models.DateTimeField(_("date"), default=timezone.now)
    utc_offset = models.DurationField(null=True, blank=True, help_text="Of the sender's clock.")
    text = models.TextField(blank=True, help_text="The sender's new text.")
    full_text = models.TextField(blank=True, help_text="With the quoted history.")
    html = models.TextField(blank=True, help_text="As it arrived: not safe to show.")
    calendar = models.TextField(blank=True)
    machine = models.CharField(max_length=16, blank=True)
    corrected_categories = ArrayField(models.CharField(max_length=16), default=list, blank=True)

    search = models.GeneratedField(
        # A tsvector holds 1 MB at most.
        expression=SearchVector(
            Left("subject", 1000), Left("from_name", 200), "from_address", Left("text", 50_000),
            config="unaccented",
        ),
        output_field=SearchVectorField(),
        db_persist=True,
    )  # fmt: skip

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        indexes = [
            GinIndex(fields=["search"], name="message_search"),
            models.Index(
                fields=["id"], condition=models.Q(status__in=["stored", "queued"]), name="message_unread"
            ),
        ]

    def __str__(self) -> str:
        return self.subject

    def local_date(self) -> datetime.datetime:
        """The date as the sender's own clock showed it."""
        return self.date.astimezone(datetime.timezone(self.utc_offset or datetime.timedelta()))


class RawMail(models.Model):
    """The bytes as they arrived, in a table of their own so that no list loads them."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="raw")
    digest = models.CharField(max_length=64, db_index=True, help_text="SHA-256 of the content.")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Raw mail {self.pk}"


class StoredFile(models.Model):
    filename = models.TextField()
    content_type = models.TextField()
    size = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.filename


class Attachment(StoredFile):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    content_id = models.TextField(blank=True)
    inline = models.BooleanField(default=False, help_text="Part of the HTML, such as a logo.")
