"""Logging in, the team page, and each person's own account."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from config.errors import MailroomError
from triage import outbox
from triage.accounts import members
from triage.accounts.forms import InvitationForm, LoginForm, ProfileForm
from triage.roles import SET_UP, Role, role_of


class LoginView(auth.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm

    def get_success_url(self) -> str:
        """The inbox is where everyone comes in, so asking for it must not skip Getting started."""
        asked_for = super().get_success_url()
        return self.get_default_redirect_url() if asked_for in ("/", reverse("inbox")) else asked_for


@permission_required(SET_UP, raise_exception=True)
def team(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        details = form.cleaned_data
        _hand_over_link(
            request, members.invite(email=details["email"], name=details["name"], role=Role(details["role"]))
        )
        return redirect("team")
    people = User.objects.prefetch_related("groups").order_by("-is_active", "first_name", "username")
    context = {
        "form": form,
        "roles": Role.choices,
        "people": [(person, role_of(person)) for person in people],
        "link": request.session.pop("password_link", None),
    }
    return render(request, "accounts/team.html", context)


@require_POST
@permission_required(SET_UP, raise_exception=True)
def change_member(request: HttpRequest, pk: int) -> HttpResponse:
    person, action = get_object_or_404(User, pk=pk), request.POST.get("action")
    try:
        if action == "role" and request.POST.get("role") in Role.values:
            members.change_role(person, Role(request.POST["role"]))
            messages.success(request, _("The role has been changed."))
        elif action == "deactivate":
            members.deactivate(person)
        elif action == "link":
            members.reactivate(person)
            _hand_over_link(request, person)
    except MailroomError as error:
        messages.error(request, str(error))
    return redirect("team" if person != request.user or person.is_superuser else "inbox")


def _hand_over_link(request: HttpRequest, person: User) -> None:
    """Shown as well as mailed, because a new shop has no mailbox yet."""
    request.session["password_link"] = {
        "name": person.get_full_name() or person.username,
        "url": members.password_link(person),
    }
    if person.email and not outbox.writes_to_folder():
        try:
            members.send_link(person, "accounts/invitation.txt")
            messages.success(
                request, _("The link has been mailed to %(address)s.") % {"address": person.email}
            )
        except MailroomError as error:
            messages.error(request, _("The link could not be mailed: %(cause)s") % {"cause": error})


def profile(request: HttpRequest) -> HttpResponse:
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=cast(User, request.user))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})
