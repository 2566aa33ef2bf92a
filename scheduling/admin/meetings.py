"""Meetings are only looked at here: they change through an approval, which also tells the attendee."""

from datetime import date

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.admin import ModelAdmin

from scheduling.models import ExternalCalendar, Meeting
from scheduling.periods import YEARS
from scheduling.week import Week


@admin.register(Meeting)
class MeetingAdmin(ModelAdmin):
    list_display = ("start", "name", "attendee", "subject", "status", "response", "confirmation")
    list_filter = ("status", "response", "confirmation_failed")
    search_fields = ("name", "attendee", "subject")
    ordering = ("-start",)
    fields = (
        "start",
        "end",
        "name",
        "attendee",
        "subject",
        "status",
        "response",
        "confirmation",
        "updated_at",
    )
    readonly_fields = ("confirmation",)

    @admin.display(description=gettext_lazy("confirmation"))
    def confirmation(self, meeting: Meeting) -> str:
        return _("Could not be sent") if meeting.confirmation_failed else "—"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Meeting | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Meeting | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        week = path("week/", self.admin_site.admin_view(self.week_view), name="scheduling_meeting_week")
        return [week, *super().get_urls()]

    def week_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        week = Week(_day(request.GET["day"]) if request.GET.get("day") else None)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Calendar"),
            "week": week,
            "unreadable": ExternalCalendar.objects.filter(active=True)
            .exclude(error="")
            .only("name", "error"),
            "unconfirmed": Meeting.objects.filter(confirmation_failed=True, end__gt=timezone.now()),
        }
        return TemplateResponse(request, "admin/scheduling/week.html", context)


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise Http404 from None
    if day.year not in YEARS:
        raise Http404
    return day
