"""The forms that set up a mailbox."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminPasswordWidget

from triage.mailboxes import providers
from triage.models import Mailbox

SECRETS = ("password", "smtp_password", "oauth_client_secret")
# Google shows an app password in four groups, and the spaces are not part of it.
GROUPED_APP_PASSWORD = re.compile(r"\s*([a-z]{4}\s){3}[a-z]{4}\s*")


class AddressForm(forms.Form):
    address = forms.EmailField(label=_("E-mail address"))
    provider = forms.ChoiceField(
        label=_("Provider"),
        required=False,
        choices=[("", _("Work it out from the address"))]
        + [(each.name,) * 2 for each in providers.PROVIDERS],
        help_text=_("If the address is on your own domain, choose who hosts its mail."),
    )


class MailboxForm(forms.ModelForm[Mailbox]):
    """A stored secret never goes back to the browser, and an empty field keeps it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & SECRETS:
            self.initial.pop(name, None)
            self.fields[name] = forms.CharField(
                label=self.fields[name].label,
                required=False,
                strip=name == "oauth_client_secret",
                widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
                help_text=_("One is stored. Leave empty to keep it.") if getattr(self.instance, name) else "",
            )

    def clean_address(self) -> str:
        return str(self.cleaned_data["address"]).lower()

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        for name in SECRETS:
            data[name] = data.get(name) or getattr(self.instance, name)
        if "smtp_username" in self.changed_data and not data.get("smtp_username"):
            data["smtp_password"] = ""
            self.changed_data.append("smtp_password")
        at_google = data.get("imap_host") == "imap.gmail.com" or data.get("smtp_host") == "smtp.gmail.com"
        if at_google and GROUPED_APP_PASSWORD.fullmatch(data["password"]):
            data["password"] = "".join(data["password"].split())
        if not self.errors:
            self._require_what_is_needed(data)
        return data

    def _require_what_is_needed(self, data: dict[str, Any]) -> None:
        if not (data["imap_host"] or data["smtp_host"]):
            self.add_error("imap_host", _("Give a server for receiving, for sending, or for both."))
        elif data["login"] != Mailbox.Login.PASSWORD:
            if not data["oauth_client_id"]:
                self.add_error("oauth_client_id", _("OAuth2 needs the ID of your registered application."))
        elif data["imap_host"] and data["fetching"] and not data["password"]:
            self.add_error("password", _("Fetching mail needs the mailbox's password."))
