"""The secret address at which other calendars subscribe to our meetings."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from knowledge.models import Shop
from scheduling.models import Calendar, Meeting

KEPT_IN_THE_FEED = timedelta(days=90)


def address() -> str:
    """Empty while the feed is off."""
    token = Calendar.current().feed_token
    return token and settings.MAILROOM_URL + reverse("meeting_feed", args=[token])


def renew() -> None:
    """Turn the feed on at a new address. The old one stops working."""
    Calendar.objects.update_or_create(id=1, defaults={"feed_token": secrets.token_urlsafe(32)})


def turn_off() -> None:
    Calendar.objects.update(feed_token="")


@login_not_required
@require_safe
@never_cache
def meetings(request: HttpRequest, token: str) -> HttpResponse:
    from scheduling import itip  # icalendar stays out of the web process until it is needed

    secret = Calendar.current().feed_token
    if not secret or not constant_time_compare(token, secret):
        raise Http404
    booked = Meeting.objects.filter(status=Meeting.Status.BOOKED, end__gt=timezone.now() - KEPT_IN_THE_FEED)
    ics = itip.shop_copy(booked, name=Shop.current().name or "Mailroom")
    return HttpResponse(ics, content_type="text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"})
