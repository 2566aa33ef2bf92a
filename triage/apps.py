from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class TriageConfig(AppConfig):
    name = "triage"
    verbose_name = _("Inbox")

    def ready(self) -> None:
        from knowledge.signals import products_changed
        from triage import approvals, auto_replies, roles

        products_changed.connect(approvals.refresh_quotes)

        # Each app's permissions are made by its own post_migrate, so wait for the last app's.
        last = [app for app in apps.get_app_configs() if app.models_module][-1]
        post_migrate.connect(roles.sync_groups, sender=last)
        post_migrate.connect(auto_replies.create_rules, sender=self)
