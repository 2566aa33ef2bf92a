"""What is keeping mail from being fetched, read or sent. Shown on every page until it is mended."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from agents import chat
from config import disk
from config.models import Heartbeat
from config.server_errors import DISK_FULL
from knowledge.catalogue import sources
from scheduling.models import ExternalCalendar
from triage import mailboxes
from triage.models import Mailbox, Outgoing

SILENT_AFTER = timedelta(seconds=60)
WORKING_PARTS = ("workers", "approvals", "clock")


def silent_parts(heartbeats: dict[str, Heartbeat]) -> list[str]:
    expected = [*WORKING_PARTS, *(["fetcher"] if Mailbox.objects.exists() else [])]
    lately = timezone.now() - SILENT_AFTER
    return [part for part in expected if part not in heartbeats or heartbeats[part].seen_at < lately]


def current() -> list[str]:
    heartbeats = Heartbeat.objects.in_bulk()
    silent = silent_parts(heartbeats)
    found = [_(DISK_FULL)] if disk.is_full() else []
    if set(silent).intersection(WORKING_PARTS):
        found.append(_("The workers are not running, so nothing is drafted or sent. Start “mailroom up”."))
    elif silent:
        found.append(_("New mail is not being fetched. Restart “mailroom up”."))
    found += mailboxes.problems() + sources.problems()
    text = _("The calendar “%(name)s” cannot be reached, so no meeting can be offered. %(cause)s")
    calendars = ExternalCalendar.objects.filter(active=True).exclude(error="").values_list("name", "error")
    found += [text % {"name": name, "cause": error} for name, error in calendars]
    model = heartbeats.get("model")
    if model and model.error and (chat.enabled("classifier") or chat.enabled("drafter")):
        text = _("The chat model is failing, so the built-in mode writes the drafts. %(cause)s")
        found.append(text % {"cause": model.error})
    if (backup := heartbeats.get("backup")) and backup.error:
        found.append(_("The nightly backup failed. %(cause)s") % {"cause": backup.error})
    stuck = Outgoing.objects.filter(state__in=Outgoing.TROUBLED, conversation__closed_at=None).count()
    if stuck:
        text = ngettext(
            "%(count)s reply may not have reached the customer. It is under Failed.",
            "%(count)s replies may not have reached the customers. They are under Failed.",
            stuck,
        )
        found.append(text % {"count": stuck})
    return found
