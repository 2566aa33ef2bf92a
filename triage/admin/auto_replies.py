from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from triage import auto_replies
from triage.models import AutoReplyRule


@admin.register(AutoReplyRule)
class AutoReplyRuleAdmin(ModelAdmin):
    list_display = ["category", "enabled", "track_record", "daily_cap"]
    readonly_fields = ["category", "track_record"]
    fieldsets = [
        (
            None,
            {
                "fields": ["category", "track_record", "enabled", "daily_cap"],
                "description": _(
                    "Only a reply that code composed from confident findings is sent without approval. "
                    "A person still sees every meeting, order, complaint and urgent mail, every draft with a "
                    "remark or written by a chat model, and every quote from figures over a week old."
                ),
            },
        )
    ]

    @admin.display(description=_("such drafts so far"))
    def track_record(self, rule: AutoReplyRule) -> str:
        record = auto_replies.track_record(rule.category)
        if not record.total:
            return gettext("Nobody has decided on such a draft yet. Approve some by hand first.")
        return gettext(
            "%(unchanged)s of %(total)s approved unchanged; %(changed)s changed, %(rejected)s rejected"
        ) % {**vars(record), "total": record.total}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: AutoReplyRule | None = None) -> bool:
        return False
