from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from config import health
from scheduling import feed
from triage.first_run import views as first_run
from triage.operating import monitoring
from triage.reports import views as reports
from triage.views import ask

handler500 = "config.server_errors.server_error"

urlpatterns = [
    path("", include("triage.urls")),
    path("language/", include("django.conf.urls.i18n")),
    path("health/live", health.live, name="health-live"),
    path("health/ready", monitoring.ready, name="health-ready"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("calendar/<str:token>.ics", feed.meetings, name="meeting_feed"),
    path("api/", include("triage.api.urls")),
    path("accounts/", include("triage.accounts.urls")),
    path("start/", first_run.after_login, name="after-login"),
    path("setup/", first_run.setup, name="setup"),
    path("ask/", ask.page, name="ask"),
    path("ask/<int:pk>/", ask.progress, name="ask-progress"),
    path("reports/", reports.page, name="reports"),
    path("reports/export.csv", reports.export, name="reports-export"),
    # One login page, with one rate limit.
    path("admin/login/", login_not_required(RedirectView.as_view(pattern_name="login", query_string=True))),
    path("admin/", admin.site.urls),
]
