from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextInputWidget

from config.errors import MailroomError
from config.stored_text import translated
from scheduling.calendars import busy, setup
from scheduling.models import ExternalCalendar
from scheduling.periods import Period

TRIED_OVER = timedelta(weeks=1)


class ExternalCalendarForm(forms.ModelForm[ExternalCalendar]):
    """Secrets are never sent back to the browser, and a calendar that cannot be read is not saved."""

    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        required=False,
        widget=UnfoldAdminTextInputWidget(attrs={"autocomplete": "off"}),
        help_text=_(
            "The calendar's secret ICS address, or its CalDAV address. Leave empty to keep the saved one."
        ),
    )
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
        help_text=_("Leave empty to keep the saved one."),
    )

    class Meta:
        model = ExternalCalendar
        fields = ("name", "kind", "url", "username", "password", "receives_meetings", "active")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.pop("url", None)
        self.fields["url"].required = not self.instance.url

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"] or self.instance.url
        scheme, separator, rest = url.partition("://")
        return f"https://{rest}" if separator and scheme.lower() in ("webcal", "webcals") else url

    def clean_password(self) -> str:
        # The saved password must not be sent to an address that it was not given for.
        same_server = _server(self.cleaned_data.get("url", "")) == _server(self.instance.url)
        password: str = self.cleaned_data["password"] or (self.instance.password if same_server else "")
        return password

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if not self.errors and values["active"]:
            try:
                busy.read(ExternalCalendar(**values), Period.lasting(timezone.now(), TRIED_OVER))
            except MailroomError as error:
                raise forms.ValidationError(str(error)) from error
        return values


@admin.register(ExternalCalendar)
class ExternalCalendarAdmin(ModelAdmin):
    form = ExternalCalendarForm
    list_display = ("name", "kind", "server", "receives_meetings", "active", "read_at", "problem")

    @admin.display(description=_("problem"))
    def problem(self, calendar: ExternalCalendar) -> str:
        return translated(calendar.error)

    @admin.display(description=_("server"))
    def server(self, calendar: ExternalCalendar) -> str:
        return urlsplit(calendar.url).hostname or "" if _server(calendar.url) else ""

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        setup.save_settings(obj, form.changed_data)


def _server(url: str) -> tuple[str, str] | None:
    try:
        return urlsplit(url)[:2]
    except ValueError:
        return None
