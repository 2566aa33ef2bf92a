"""A conversation with one correspondent, and the trail of what people did in it."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Conversation(models.Model):
    class Status(models.TextChoices):
        """Worked out from the other rows by `triage.status.refresh`, and stored for the lists."""

        WORKING = "working", _("Agents at work")
        TO_APPROVE = "to_approve", _("To approve")
        NEEDS_PERSON = "needs_person", _("Needs a person")
        SENDING = "sending", _("Sending")
        WAITING = "waiting", _("Waiting")
        FILED = "filed", _("Filed")
        CLOSED = "closed", _("Closed")
        FAILED = "failed", _("Failed")

    mailbox = models.ForeignKey("Mailbox", models.SET_NULL, null=True, blank=True)
    correspondent = models.CharField(_("correspondent"), max_length=320, blank=True, db_index=True)
    correspondent_name = models.TextField(blank=True)
    subject = models.TextField(_("subject"), blank=True)
    subject_key = models.TextField(blank=True, help_text="The subject, folded and without Re: or ENC:.")
    status = models.CharField(_("status"), max_length=16, choices=Status, default=Status.WORKING)
    categories = ArrayField(models.CharField(max_length=16), default=list, blank=True)
    urgent = models.BooleanField(_("urgent"), default=False)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    snoozed_until = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    waiting_since = models.DateTimeField(default=timezone.now, help_text="The oldest unanswered mail.")
    last_message_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        indexes = [
            models.Index(fields=["status", "-urgent", "waiting_since", "id"], name="conversation_queue"),
            models.Index(fields=["status", "-last_message_at"], name="conversation_recent"),
            models.Index(fields=["-last_message_at", "-id"], name="conversation_all"),
            models.Index(
                fields=["-last_message_at"], condition=models.Q(urgent=True), name="conversation_urgent"
            ),
            models.Index(fields=["assignee", "status"], name="conversation_assigned"),
            models.Index(
                fields=["snoozed_until", "id"],
                condition=models.Q(snoozed_until__isnull=False),
                name="conversation_snoozed",
            ),
            GinIndex(fields=["categories"], name="conversation_categories"),
            models.Index(fields=["correspondent", "subject_key"], name="conversation_subject"),
        ]

    def __str__(self) -> str:
        return self.subject


class Event(models.Model):
    """One line of the audit trail."""

    class Kind(models.TextChoices):
        APPROVED = "approved", _("approved the draft")
        REJECTED = "rejected", _("rejected the draft")
        REVISED = "revised", _("asked for a change to the draft")
        UNDONE = "undone", _("undid the decision")
        SUPERSEDED = "superseded", _("withdrew the draft for a newer mail")
        RETURNED = "returned", _("returned the draft because its facts changed")
        RECATEGORISED = "recategorised", _("corrected the category")
        WROTE = "wrote", _("wrote a mail")
        RETRIED = "retried", _("tried again")
        CANCELLED = "cancelled", _("cancelled an outgoing mail")
        CONFIRMED = "confirmed", _("confirmed that a mail was sent")
        ASSIGNED = "assigned", _("assigned the conversation")
        NOTED = "noted", _("left a note")
        SNOOZED = "snoozed", _("snoozed the conversation")
        CLOSED = "closed", _("closed the conversation")
        REOPENED = "reopened", _("reopened the conversation")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="events")
    kind = models.CharField(_("what"), max_length=16, choices=Kind)
    # Empty for Mailroom itself and for the command line.
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, verbose_name=_("who")
    )
    detail = models.TextField(blank=True)
    diff = models.TextField(blank=True, help_text="A person's edit, as a unified diff.")
    created_at = models.DateTimeField(_("when"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("audit event")
        verbose_name_plural = _("audit trail")

    def __str__(self) -> str:
        return self.get_kind_display()
