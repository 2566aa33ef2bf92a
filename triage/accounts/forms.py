from contextlib import suppress
from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.core.cache import cache
from django.utils.translation import gettext_lazy as _

from config.errors import MailroomError
from triage.accounts import members
from triage.roles import Role

RECOVERY_PAUSE_SECONDS = 300


class LoginForm(auth_forms.AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username or e-mail address")

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        names = list(members.known_as(typed).values_list("username", flat=True))
        return names[0] if len(names) == 1 else typed


class RecoveryForm(auth_forms.PasswordResetForm):
    def send_mail(
        self, subject_template_name: str, email_template_name: str, context: Any, *args: Any, **kwargs: Any
    ) -> None:
        """The link is built from MAILROOM_URL, never from a Host header that the visitor chose."""
        user = context["user"]
        if cache.add(f"recovery-{user.pk}", True, RECOVERY_PAUSE_SECONDS):
            with suppress(MailroomError):  # the page must not reveal whether the address is known
                members.send_link(user, "accounts/recovery.txt")


class InvitationForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150)
    email = forms.EmailField(label=_("E-mail address"), max_length=150)
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.STAFF)

    def clean_email(self) -> str:
        return _unused(self.cleaned_data["email"], by=None)


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "email"]
        help_texts = {"email": _("Where a link is sent if you forget your password.")}

    def clean_email(self) -> str:
        return _unused(self.cleaned_data["email"], by=self.instance.pk)


def _unused(email: str, *, by: int | None) -> str:
    if email and members.known_as(email).exclude(pk=by or 0).exists():
        raise forms.ValidationError(_("Someone on the team already has this address."))
    return email
