"""The owner's permission to answer a category of mail without an approval."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.categories import LABELS

# Meetings change the calendar, and orders and complaints always need a person.
CATEGORIES = ("product", "policy")


class AutoReplyRule(models.Model):
    category = models.CharField(
        _("category"), max_length=16, unique=True, choices=[(name, LABELS[name]) for name in CATEGORIES]
    )
    enabled = models.BooleanField(_("send without approval"), default=False)
    daily_cap = models.PositiveSmallIntegerField(
        _("most replies to one sender in 24 hours"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text=_("Further drafts wait for a person. This also stops two machines answering each other."),
    )

    class Meta:
        verbose_name = _("automatic reply rule")
        verbose_name_plural = _("automatic replies")
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(condition=models.Q(category__in=CATEGORIES), name="auto_reply_category")
        ]

    def __str__(self) -> str:
        return self.get_category_display()
