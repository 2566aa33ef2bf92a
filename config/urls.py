from django.contrib import admin
from django.urls import include, path

from config import health

urlpatterns = [
    path("", include("triage.urls")),
    path("language/", include("django.conf.urls.i18n")),
    path("health/live", health.live, name="health-live"),
    path("admin/", admin.site.urls),
]
