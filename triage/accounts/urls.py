from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from triage.accounts import views
from triage.accounts.forms import RecoveryForm

urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(
            template_name="accounts/password.html", success_url=reverse_lazy("profile")
        ),
        name="password_change",
    ),
    path(
        "recover/",
        auth.PasswordResetView.as_view(template_name="accounts/recover.html", form_class=RecoveryForm),
        name="password_reset",
    ),
    path(
        "recover/sent/",
        auth.PasswordResetDoneView.as_view(template_name="accounts/recover.html"),
        name="password_reset_done",
    ),
    path(
        "recover/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(
            template_name="accounts/password.html",
            post_reset_login=True,
            post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
            success_url=reverse_lazy("inbox"),
        ),
        name="password_reset_confirm",
    ),
    path("profile/", views.profile, name="profile"),
    path("team/", views.team, name="team"),
    path("team/<int:pk>/", views.change_member, name="change-member"),
]
