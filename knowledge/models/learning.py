"""What people have taught the classifier: the owner's rules, and corrected categories."""

import re

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.categories import FILED, LABELS
from knowledge.text import fold


class Rule(models.Model):
    """Applies to a mail that meets every condition that is filled in."""

    name = models.CharField(_("name"), max_length=100)
    active = models.BooleanField(_("active"), default=True)
    position = models.PositiveSmallIntegerField(
        _("position"), default=10, help_text=_("When rules disagree, the lowest number wins.")
    )
    sender = models.EmailField(_("sender"), blank=True)
    domain = models.CharField(
        _("sender’s domain"),
        max_length=253,
        blank=True,
        validators=[RegexValidator(r"^@?[\w-]+(\.[\w-]+)+$", _("Give a domain, like example.com."))],
        help_text=_("Like example.com. Its subdomains count too."),
    )
    words = models.TextField(
        _("words"),
        max_length=2000,
        blank=True,
        help_text=_(
            "Words or phrases, one a line or with commas between them. One of them must be in the subject "
            "or the text. Capitals and accents make no difference."
        ),
    )
    category = models.CharField(_("category"), max_length=20, blank=True, choices=LABELS)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        related_name="+",
        null=True,
        blank=True,
        limit_choices_to={"is_active": True},
        verbose_name=_("assign to"),
    )
    ignore = models.BooleanField(_("ignore"), default=False, help_text=_("File the mail with no reply."))

    class Meta:
        ordering = ["position", "pk"]
        verbose_name = _("sorting rule")
        verbose_name_plural = _("sorting rules")

    def __str__(self) -> str:
        return self.name

    @property
    def phrases(self) -> list[str]:
        """The words as they are compared: folded, with single spaces."""
        parts = (" ".join(fold(part).split()) for part in re.split(r"[,;\n]", self.words))
        return [part for part in parts if part]

    def clean(self) -> None:
        if not (self.sender or self.domain or self.phrases):
            raise ValidationError(_("Give a sender, a domain or some words: this would apply to all mail."))
        if not (self.category or self.assignee_id or self.ignore):
            raise ValidationError(_("Choose a category, a person to assign the mail to, or “ignore”."))
        if self.ignore and self.category and self.category not in FILED:
            raise ValidationError(
                {"ignore": _("Mail of this category is never ignored. Choose one of them.")}
            )


class Correction(models.Model):
    """A mail whose categories a person set. Mail like it gets the same."""

    subject = models.TextField(_("subject"), blank=True)
    text = models.TextField(_("text"), blank=True)
    categories = models.JSONField(_("categories"))
    # Filled in by the first worker that needs it, because the web process never loads the encoder.
    vector = models.BinaryField(null=True)
    message_id = models.BigIntegerField(_("learnt from message"), null=True, unique=True, editable=False)
    created_at = models.DateTimeField(_("learnt on"), auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("corrected category")
        verbose_name_plural = _("corrected categories")

    def __str__(self) -> str:
        return self.subject or self.text[:60]
