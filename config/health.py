"""Endpoints for whatever watches the web server."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse


@login_not_required
def live(request: HttpRequest) -> HttpResponse:
    """Says only that this process answers, so it touches no database."""
    return HttpResponse("ok", content_type="text/plain")
