"""Saved replies, and the audit trail."""

from django.contrib import admin
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from triage.admin.paging import EndlessAdmin
from triage.models import Event, SavedReply
from triage.templatetags.conversation import event_detail
from triage.templatetags.interface import name_of


@admin.register(SavedReply)
class SavedReplyAdmin(ModelAdmin):
    list_display = ("title", "opening")
    search_fields = ("title", "body")

    @admin.display(description=_("text"))
    def opening(self, reply: SavedReply) -> str:
        return reply.body[:120]


@admin.register(Event)
class EventAdmin(EndlessAdmin):
    list_display = ("created_at", "who", "kind", "where", "edited")
    list_filter = ("kind", "actor", "created_at")
    list_select_related = ("actor", "conversation")
    ordering = ("-pk",)
    show_facets = admin.ShowFacets.NEVER
    fields = readonly_fields = ("created_at", "who", "kind", "where", "details", "edit")

    @admin.display(description=_("who"))
    def who(self, event: Event) -> str:
        return name_of(event.actor)

    @admin.display(description=_("conversation"))
    def where(self, event: Event) -> str:
        url = reverse("conversation", args=[event.conversation_id])
        subject = event.conversation.subject[:90] or _("(no subject)")
        return format_html('<a class="text-link" href="{}">{}</a>', url, subject)

    @admin.display(description=_("edited"))
    def edited(self, event: Event) -> str:
        return str(_("Yes")) if event.diff else ""

    @admin.display(description=_("details"))
    def details(self, event: Event) -> str:
        return event_detail(event) or "-"

    @admin.display(description=_("the edit"))
    def edit(self, event: Event) -> str:
        if not event.diff:
            return "-"
        # On one line, because the admin turns every line break in a read-only field into <br>.
        return mark_safe(render_to_string("inbox/diff.html", {"diff": event.diff}).replace("\n", ""))
