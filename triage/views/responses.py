"""How the inbox's views check permission and answer. Each action works with htmx and without it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from urllib.parse import urlencode, urlsplit

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from config.errors import MailroomError
from triage.roles import DECIDE, READ

View = TypeVar("View", bound=Callable[..., HttpResponse])


class MemberRequest(HttpRequest):
    """A request that has passed the login."""

    user: User


def reading(view: View) -> View:
    return never_cache(require_safe(permission_required(READ, raise_exception=True)(view)))


def action(view: View) -> View:
    """A POST by someone who may decide. A refusal becomes a toast, and what they typed stays put."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except MailroomError as refusal:
            messages.error(request, str(refusal))
            return stay(request, event="refused")

    return cast(View, permission_required(DECIDE, raise_exception=True)(require_POST(guarded)))


def valid(form: forms.Form) -> dict[str, Any]:
    if form.is_valid():
        return form.cleaned_data
    name, problems = next(iter(form.errors.items()))
    label = form.fields[name].label if name in form.fields else None
    raise MailroomError(f"{label}: {problems[0]}" if label else str(problems[0]))


def stay(request: HttpRequest, *, event: str = "done") -> HttpResponse:
    """Show the toasts and leave the page as it is; on `event`, live.js fetches what changed."""
    if "HX-Request" not in request.headers:
        return HttpResponseRedirect(previous_page(request))
    response = render(request, "shell/toasts.html", {"workspace": True})
    response["HX-Reswap"], response["HX-Push-Url"], response["HX-Trigger"] = "none", "false", event
    return response


def move_on(request: HttpRequest) -> HttpResponse:
    """Go where the form's `next` says, or stay if it has none."""
    target = _local(request, request.POST.get("next") or request.GET.get("next", ""))
    return HttpResponseRedirect(target) if target else stay(request)


def offer_undo(request: HttpRequest, text: str, url: str, ids: list[int] | None = None) -> None:
    """A toast whose button posts to `url` and returns to the page that the action was taken on."""
    query = urlencode({"id": ids or [], "next": previous_page(request)}, doseq=True)
    messages.success(request, text, extra_tags=f"undo:{url}?{query}")


def previous_page(request: HttpRequest) -> str:
    return _local(request, request.headers.get("Referer", "")) or reverse("inbox")


def _local(request: HttpRequest, url: str) -> str:
    if not url_has_allowed_host_and_scheme(url, request.get_host()):
        return ""
    parts = urlsplit(url)
    return parts._replace(scheme="", netloc="", path="/" + parts.path.lstrip("/\\")).geturl()
