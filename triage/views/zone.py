"""Pages show times, and read them from forms, in the shop's time zone."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from knowledge.models import Shop


class ShopZoneMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Visitors see no times, and health checks must answer while the database is down.
        if not request.user.is_authenticated:
            return self.get_response(request)
        with timezone.override(Shop.current().zone):
            return self.get_response(request)
