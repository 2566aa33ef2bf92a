"""API tokens: made here, shown once, and revoked by deleting them."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin

from triage.api import tokens
from triage.models import ApiToken


@admin.register(ApiToken)
class ApiTokenAdmin(ModelAdmin):
    list_display = ("name", "user", "hint", "created_at", "used_at")
    list_select_related = ("user",)
    ordering = ("name",)

    def has_change_permission(self, request: HttpRequest, obj: ApiToken | None = None) -> bool:
        return False

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        members = User.objects.filter(is_active=True).order_by("username")
        return super().formfield_for_foreignkey(db_field, request, queryset=members, initial=request.user.pk)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.secret = tokens.issue(obj)

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        # In this response alone: a message would pass through a cookie or the session.
        context = {
            **self.admin_site.each_context(request),
            "title": _("API token “%(name)s”") % {"name": obj.name},
            "secret": obj.secret,
            "example_url": request.build_absolute_uri("/api/messages"),
        }
        return TemplateResponse(request, "admin/triage/apitoken/issued.html", context)
