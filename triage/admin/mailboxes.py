"""Setting up mailboxes: suggested settings, the connection test and the OAuth2 connect flow."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from unfold.admin import ModelAdmin
from unfold.decorators import display

from config.errors import MailroomError
from triage.admin.mailbox_forms import AddressForm, MailboxForm
from triage.mailboxes import oauth, providers, setup
from triage.mailboxes.errors import quote
from triage.mailboxes.state import problem_with
from triage.models import Mailbox

ATTEMPT = "mailbox_oauth"
OAUTH_APPLICATION = ("oauth_client_id", "oauth_client_secret", "oauth_tenant")
WITH_OAUTH = "login != 'password'"


@admin.register(Mailbox)
class MailboxAdmin(ModelAdmin):
    form = MailboxForm
    change_form_template = "admin/triage/mailbox/change_form.html"
    list_display = ["address", "condition", "imap_host", "smtp_host", "fetched_at"]
    fieldsets = [
        (None, {"fields": [("address", "name"), "login", "password", *OAUTH_APPLICATION]}),
        (
            _("Receiving"),
            {
                "fields": [
                    "fetching",
                    "imap_host",
                    ("imap_port", "imap_security"),
                    ("draft_days", "history_days"),
                    "mark_answered",
                ]
            },
        ),
        (
            pgettext_lazy("mailbox", "Sending"),
            {"fields": ["smtp_host", ("smtp_port", "smtp_security"), "sends_per_minute", "signature"]},
        ),
        (
            _("Less usual settings"),
            {
                "classes": ["collapse"],
                "fields": [
                    "aliases",
                    "username",
                    ("smtp_username", "smtp_password"),
                    ("inbox_folder", "sent_folder"),
                    "ca_certificate",
                    "oauth_consent_url",
                    "oauth_token_url",
                ],
            },
        ),
    ]
    conditional_fields = {
        "password": "login == 'password'",
        "oauth_client_id": WITH_OAUTH,
        "oauth_client_secret": WITH_OAUTH,
        "oauth_tenant": "login == 'microsoft'",
        "oauth_consent_url": WITH_OAUTH,
        "oauth_token_url": WITH_OAUTH,
    }

    @admin.display(description=_("state"))
    @display(label={"ok": "success", "connect": "warning", "broken": "danger"})
    def condition(self, mailbox: Mailbox) -> tuple[str, object]:
        if mailbox.needs_connecting:
            return "connect", _("Not connected")
        if problem_with(mailbox):
            return "broken", _("Not fetching")
        if not mailbox.receives:
            return "other", _("Sends only") if mailbox.smtp_host else _("Switched off")
        return ("ok", _("Connected")) if mailbox.fetched_at else ("other", _("Starting"))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """How far back to go is settled by the first connection."""
        return ["draft_days", "history_days"] if obj and obj.cursors.exists() else []

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("<int:pk>/connect/", guarded(self.connect), name="triage_mailbox_connect"),
            path("connected/", guarded(self.connected), name="triage_mailbox_connected"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Asks for the address first, so that the settings can be suggested."""
        form = AddressForm(request.GET if "address" in request.GET else None)
        if request.method == "POST" or form.is_valid() or not self.has_add_permission(request):
            response: HttpResponse = super().add_view(request, form_url, extra_context)
            return response
        context = {"title": _("Connect a mailbox"), "opts": self.opts, "form": form}
        return render(
            request, "admin/triage/mailbox/address.html", self.admin_site.each_context(request) | context
        )

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"address": request.GET.get("address", ""), **_suggested(request).settings()}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        mailbox: Mailbox | None = context["original"]
        provider = (
            providers.at_host(mailbox.imap_host or mailbox.smtp_host) if mailbox else _suggested(request)
        )
        context |= {
            "advice": provider.advice if provider else "",
            "redirect_uri": _redirect_uri(request),
        }
        response: HttpResponse = super().render_change_form(request, context, *args, **kwargs)
        return response

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        setup.save_settings(obj, form.changed_data)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        return self._saved_for_test(request, obj) or super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        return self._saved_for_test(request, obj) or super().response_change(request, obj)

    def _saved_for_test(self, request: HttpRequest, mailbox: Mailbox) -> HttpResponse | None:
        if "_test" not in request.POST:
            return None
        # Otherwise the page asks for the sign-in, and the test follows that.
        if not mailbox.needs_connecting:
            # After the form's transaction, which must not stay open while a server is slow to answer.
            transaction.on_commit(lambda: self._test(request, mailbox))
        return _page_of(mailbox)

    def connect(self, request: HttpRequest, pk: int) -> HttpResponse:
        """A link and not a form, since the CSP lets no form lead to another site. It changes no row."""
        mailbox = self._changeable(request, pk)
        consent_page, request.session[ATTEMPT] = oauth.begin(mailbox, _redirect_uri(request))
        return redirect(consent_page)

    def connected(self, request: HttpRequest) -> HttpResponse:
        attempt = request.session.pop(ATTEMPT, None)
        if not (attempt and constant_time_compare(attempt["state"], request.GET.get("state", ""))):
            messages.error(request, _("That sign-in was not started here, or is too old. Connect again."))
            return redirect("admin:triage_mailbox_changelist")
        mailbox = self._changeable(request, attempt["mailbox"])
        if not (code := request.GET.get("code")):
            cause = quote(request.GET.get("error_description") or request.GET.get("error", ""))
            messages.error(request, _("The provider did not give access: %(cause)s") % {"cause": cause})
            return _page_of(mailbox)
        try:
            oauth.finish(mailbox, attempt, code)
        except MailroomError as error:
            messages.error(request, str(error))
        else:
            self._test(request, mailbox)
        return _page_of(mailbox)

    def _changeable(self, request: HttpRequest, pk: int) -> Mailbox:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return get_object_or_404(Mailbox.objects.exclude(login=Mailbox.Login.PASSWORD), pk=pk)

    def _test(self, request: HttpRequest, mailbox: Mailbox) -> None:
        for check in setup.check_connection(mailbox):
            messages.add_message(request, messages.SUCCESS if check.passed else messages.ERROR, check.text)


def _suggested(request: HttpRequest) -> providers.Provider:
    return providers.suggest(request.GET.get("address", ""), request.GET.get("provider", ""))


def _redirect_uri(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("admin:triage_mailbox_connected"))


def _page_of(mailbox: Mailbox) -> HttpResponse:
    return redirect("admin:triage_mailbox_change", mailbox.pk)
