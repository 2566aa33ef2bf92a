"""Brings a backup to life in a new home."""

import os
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from config import database, settings_file
from config.errors import MailroomError
from config.models import Heartbeat, Installation
from knowledge.models import Document, Product
from scheduling import changes
from triage import approvals, status
from triage.models import Approval, Mailbox, Message, Outgoing
from triage.operating import backups

# They describe the old machine, and must not point the new one at the old one's servers.
MACHINE_SETTINGS = {"DATABASE_URL", "CHROMA_URL", "MAILROOM_SECRET_KEY"}


def check_empty() -> None:
    tables = connection.introspection.table_names()
    lately = timezone.now() - timedelta(seconds=15)
    if Heartbeat._meta.db_table in tables and Heartbeat.objects.filter(seen_at__gt=lately).exists():
        # They would send the backup's queued replies before those are held back.
        raise MailroomError("Workers are using this database. Stop them, wait 15 seconds, and restore again.")
    for model in (Message, Mailbox, Product, Document):
        if model._meta.db_table in tables and model._default_manager.exists():
            raise MailroomError(
                f"This home already holds {model._meta.verbose_name_plural}, so nothing was restored. "
                "Restore into a new MAILROOM_HOME, or an empty database."
            )


def adopt_key(backup: backups.Backup) -> None:
    """Mailbox secrets open only with the key that they were stored under."""
    if os.environ.get("MAILROOM_SECRET_KEY"):
        raise MailroomError(
            "The backup was made with another MAILROOM_SECRET_KEY. Set that one (it is in the backup's "
            "manifest.json), or unset the variable."
        )
    (settings.MAILROOM_HOME / "secret_key").write_text(backup.secret_key)


def restore(backup: backups.Backup) -> None:
    backups.unpack(backup)
    database.prepare()
    hold_what_may_have_left()


def adopt_settings(backup: backups.Backup) -> list[str]:
    """What this home already sets stays. Gives the names of those that the backup set otherwise."""
    own = settings_file.values()
    saved = settings_file.values_in(backup.settings)
    saved = {name: value for name, value in saved.items() if name not in MACHINE_SETTINGS}
    if lacking := {name: value for name, value in saved.items() if name not in own}:
        settings_file.store(lacking)
    return [name for name, value in saved.items() if own.get(name, value) != value]


def hold_what_may_have_left() -> None:
    """The old installation went on after the backup, and has probably sent these."""
    Installation.objects.update(restored_at=timezone.now())
    Approval.objects.filter(state=Approval.State.OPEN).update(
        error=_("This draft comes from a backup. Check that the customer has not been answered since.")
    )
    why = _("This was about to be sent when the backup was made, so it may have gone already.")
    for approval in Approval.objects.filter(state__in=(Approval.State.DECIDED, Approval.State.CLAIMED)):
        if approval.verdict == "approve":
            with status.changing(approval.conversation_id):
                approvals.reopen(approval, only_from=Approval.State(approval.state), error=why)
                if change := approval.current_draft().change_id:
                    changes.withdraw_approval(change)
    for outgoing in Outgoing.objects.filter(state__in=Outgoing.PENDING):
        with status.changing(outgoing.conversation_id):
            Outgoing.objects.filter(pk=outgoing.pk).update(
                state=Outgoing.State.UNCERTAIN, error=why, claim=None
            )
