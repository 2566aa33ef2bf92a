"""The owner's sorting rules, and the corrections that the classifier has learnt."""

from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from knowledge.categories import LABELS
from knowledge.models import Correction, Rule


@admin.register(Rule)
class RuleAdmin(ModelAdmin):
    list_display = ["name", "conditions", "category", "assignee", "ignore", "position", "active"]
    list_filter = ["active", "category"]
    list_select_related = ["assignee"]
    search_fields = ["name", "sender", "domain", "words"]
    fieldsets = [
        (None, {"fields": ["name", "active", "position"]}),
        (_("When a mail meets all that is filled in here"), {"fields": ["sender", "domain", "words"]}),
        (_("Then"), {"fields": ["category", "assignee", "ignore"]}),
    ]

    @admin.display(description=_("when"))
    def conditions(self, rule: Rule) -> str:
        given = (rule.sender, rule.domain, ", ".join(rule.phrases))
        return Truncator(" + ".join(filter(None, given))).chars(80)


@admin.register(Correction)
class CorrectionAdmin(ModelAdmin):
    """Corrections are made in the inbox; here they are read and deleted."""

    list_display = ["mail", "corrected_to", "created_at"]
    search_fields = ["subject", "text"]
    fields = ["subject", "text", "corrected_to", "message_id", "created_at"]

    @admin.display(description=_("mail"))
    def mail(self, correction: Correction) -> str:
        return Truncator(" — ".join(filter(None, (correction.subject, correction.text)))).chars(110)

    @admin.display(description=_("corrected to"))
    def corrected_to(self, correction: Correction) -> str:
        return ", ".join(str(LABELS[name]) for name in correction.categories)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Correction | None = None) -> bool:
        return False
