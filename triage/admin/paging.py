"""Change lists of tables that grow without end."""

from typing import Any

from django.contrib.admin.views.main import PAGE_VAR
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

PAGES_AHEAD = 10


class EndlessAdmin(ModelAdmin):
    """Read-only, and counts only as far as a few pages past the one that is open."""

    list_per_page = 50
    show_full_result_count = False

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *args: Any, **kwargs: Any
    ) -> Paginator[Any]:
        number = request.GET.get(PAGE_VAR, "")[:9]
        pages = (int(number) if number.isdecimal() else 1) + PAGES_AHEAD
        paginator = Paginator(queryset, per_page)
        paginator.count = queryset.order_by().values("pk")[: pages * per_page].count()
        return paginator

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
