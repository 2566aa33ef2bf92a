from django.urls import path
from django.views.generic import RedirectView, TemplateView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="inbox")),
    path("inbox/", TemplateView.as_view(template_name="base.html"), name="inbox"),
    path("inbox/<int:pk>/", TemplateView.as_view(template_name="base.html"), name="conversation"),
]
