"""Mail on its way out."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from triage.models.messages import StoredFile


class Outgoing(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        SENDING = "sending", _("Sending")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Refused")
        BOUNCED = "bounced", _("Bounced")
        UNCERTAIN = "uncertain", _("Uncertain")
        CANCELLED = "cancelled", _("Cancelled")

    PENDING = (State.QUEUED, State.SENDING)
    TROUBLED = (State.FAILED, State.BOUNCED, State.UNCERTAIN)

    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="outgoing")
    # One to one, so that an approval cannot lead to two replies. Empty for mail written by hand.
    approval = models.OneToOneField("Approval", models.CASCADE, null=True, related_name="outgoing")
    parent = models.ForeignKey("Message", models.SET_NULL, null=True, related_name="replies")
    sent_message = models.OneToOneField("Message", models.SET_NULL, null=True, related_name="outgoing")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    state = models.CharField(_("state"), max_length=12, choices=State, default=State.QUEUED, db_index=True)
    message_id = models.CharField("Message-ID", max_length=998, unique=True)
    to = ArrayField(models.TextField())
    cc = ArrayField(models.TextField(), default=list, blank=True)
    subject = models.TextField(_("subject"))
    body = models.TextField(_("text"))
    invitation = models.JSONField(null=True, blank=True)  # agents.state.Invitation
    automatic = models.BooleanField(default=False)
    error = models.TextField(_("problem"), blank=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    send_at = models.DateTimeField(_("due"), default=timezone.now)
    checked_at = models.DateTimeField(default=timezone.now, help_text="When its facts were last checked.")
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(_("sent"), null=True, blank=True)  # when a server first took it

    mailbox = models.ForeignKey("Mailbox", models.SET_NULL, null=True, blank=True, verbose_name=_("sent as"))
    released_at = models.DateTimeField(default=timezone.now, help_text="When a person last said to send it.")
    insisted = models.BooleanField(default=False, help_text="Goes even if a colleague may have answered.")
    claim = models.UUIDField(null=True, blank=True, help_text="Of the attempt that may record an outcome.")
    attempted_at = models.DateTimeField(null=True, blank=True, db_index=True)
    crashes = models.PositiveSmallIntegerField(default=0)
    # Written just before the step that cannot be taken back; emptied once the outcome is on record.
    handed_over = models.BinaryField(null=True)
    reached = ArrayField(models.TextField(), default=list, blank=True, help_text="Never written to again.")
    copy_at = models.DateTimeField(null=True, blank=True, help_text="When its copy to Sent is due.")
    copy_error = models.TextField(_("problem copying to Sent"), blank=True)

    class Meta:
        verbose_name = _("outgoing mail")
        verbose_name_plural = _("outbox")
        indexes = [
            models.Index(fields=["id"], condition=models.Q(handed_over__isnull=False), name="outgoing_open"),
            models.Index(fields=["copy_at"], condition=models.Q(copy_at__isnull=False), name="outgoing_copy"),
        ]

    def __str__(self) -> str:
        return self.subject

    @property
    def unreached(self) -> list[str]:
        return [address for address in (*self.to, *self.cc) if address not in self.reached]


class OutgoingFile(StoredFile):
    outgoing = models.ForeignKey(Outgoing, models.CASCADE, related_name="files")


class Alert(models.Model):
    """The one notice that the owner gets about an urgent mail."""

    message = models.OneToOneField("Message", models.CASCADE, primary_key=True, related_name="alert")
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Empty once it has been claimed.")

    def __str__(self) -> str:
        return f"Alert for message {self.pk}"
