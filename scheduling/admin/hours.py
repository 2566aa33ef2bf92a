from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin, TabularInline

from scheduling import feed
from scheduling.models import Calendar, ClosedDay, OpeningHours
from scheduling.timetable import write_down_defaults

# The browser's own pickers: the admin's warn about time zones, which a wall clock does not have.
HOUR = forms.TimeInput({"type": "time", "class": "input"}, "%H:%M")
DAY = forms.DateInput({"type": "date", "class": "input"}, "%Y-%m-%d")


class _Rows(TabularInline):
    extra = 0
    hide_title = True


class OpeningHoursInline(_Rows):
    model = OpeningHours
    form = forms.modelform_factory(OpeningHours, exclude=(), widgets={"opens": HOUR, "closes": HOUR})


class ClosedDayInline(_Rows):
    model = ClosedDay
    form = forms.modelform_factory(ClosedDay, exclude=(), widgets={"first": DAY, "last": DAY})


@admin.register(Calendar)
class CalendarAdmin(ModelAdmin):
    inlines = (OpeningHoursInline, ClosedDayInline)
    change_form_outer_after_template = "admin/scheduling/feed.html"  # type: ignore[assignment]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Calendar | None = None) -> bool:
        return False

    def changelist_view(  # type: ignore[override]
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """There is one row, so the list leads straight to it."""
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return redirect("admin:scheduling_calendar_change", write_down_defaults().pk)

    def change_view(
        self,
        request: HttpRequest,
        object_id: str,
        form_url: str = "",
        extra_context: dict[str, Any] | None = None,
    ) -> HttpResponse:
        response: HttpResponse = super().change_view(
            request, object_id, form_url, {"feed_address": feed.address()}
        )
        return response

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.feed_view))
        return [path("feed/", view, name="scheduling_calendar_feed"), *super().get_urls()]

    def feed_view(self, request: HttpRequest) -> HttpResponseRedirect:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if "off" in request.POST:
            feed.turn_off()
            self.message_user(request, _("The feed is off."))
        else:
            feed.renew()
            self.message_user(request, _("The feed has a new address."))
        return redirect("admin:scheduling_calendar_changelist")
