"""The answer to a request that failed. It needs no database, which may be what failed."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_noop
from psycopg.errors import DiskFull

from config import disk
from config.outages import DATABASE_DOWN

DISK_FULL = gettext_noop("The server's disk is full, so nothing new can be stored. Free some space.")
NO_DATABASE = gettext_noop("The database is not answering.")
UNKNOWN = "Something went wrong. “mailroom doctor” on the server names the cause."


def server_error(request: HttpRequest) -> HttpResponse:
    outage = _outage(sys.exception())
    status = 503 if outage else 500
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": outage or UNKNOWN}, status=status)
    return HttpResponse(render_to_string("500.html", {"outage": outage and gettext(outage)}), status=status)


def _outage(error: BaseException | None) -> str:
    if error is None:
        return ""
    # Postgres may have a disk of its own.
    if disk.is_full() or isinstance(error.__cause__ or error, DiskFull):
        return DISK_FULL
    return NO_DATABASE if isinstance(error, DATABASE_DOWN) else ""
