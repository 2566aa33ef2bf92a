import csv
import re
import unicodedata
from datetime import timedelta

from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from triage.reports import figures
from triage.roles import READ

PERIODS = {"7": 7, "30": 30, "90": 90, "365": 365}


def _charts(request: HttpRequest) -> tuple[int, list[figures.Chart]]:
    days = PERIODS.get(request.GET.get("days", ""), 30)
    return days, figures.charts(timezone.now() - timedelta(days=days))


@permission_required(READ, raise_exception=True)
def page(request: HttpRequest) -> HttpResponse:
    days, charts = _charts(request)
    return render(request, "reports/page.html", {"days": days, "periods": PERIODS.values(), "charts": charts})


@permission_required(READ, raise_exception=True)
def export(request: HttpRequest) -> HttpResponse:
    days, charts = _charts(request)
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="mailroom-{days}-days.csv"'
    response.write("\ufeff")  # or Excel reads it as Latin-1
    writer = csv.writer(response, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([_("Report"), _("Item"), _("Count")])
    writer.writerows([chart.title, inert(label), count] for chart in charts for label, count in chart.rows)
    return response


def inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula, even one that splits the line at other separators."""
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    return re.sub(r"""(^|[;,])([\s"]*)(?=[=+\-@])""", r"\1\2'", plain)
