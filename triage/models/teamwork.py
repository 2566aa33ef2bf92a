"""What colleagues share while they work the inbox."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class SavedReply(models.Model):
    title = models.CharField(_("title"), max_length=100, unique=True)
    body = models.TextField(
        _("text"),
        help_text=_(
            "{customer}, {order}, {me} and {shop} are filled in for you. "
            "Put anything else that must be filled in before sending in double brackets: [[tracking code]]."
        ),
    )

    class Meta:
        ordering = ["title"]
        verbose_name = _("saved reply")
        verbose_name_plural = _("saved replies")

    def __str__(self) -> str:
        return self.title


class Presence(models.Model):
    """The conversation that someone had open last."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="presences")
    typing = models.BooleanField(default=False)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"User {self.pk} in conversation {self.conversation_id}"


class Submission(models.Model):
    """One filling-in of the writing form, so that posting it twice sends one mail."""

    token = models.UUIDField(primary_key=True)
    outgoing = models.OneToOneField("Outgoing", models.CASCADE, null=True)

    def __str__(self) -> str:
        return str(self.token)
