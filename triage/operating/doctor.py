"""Tries each part of an installation. A check returns what it found, or raises with how to mend it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.conf import settings
from django.core import checks
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from agents import chat
from config import database, disk
from config.errors import MailroomError
from config.models import Heartbeat
from config.services import postgres
from knowledge.models import Document, Product, Shop
from triage import mailboxes, outbox, problems
from triage.mailboxes import smtp
from triage.mailboxes.servers import Server
from triage.mailboxes.setup import check_connection
from triage.models import Conversation, Mailbox


class NeedsAttention(Exception):
    """Mailroom works, but not as well as it could."""


@dataclass(frozen=True)
class Result:
    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def examine() -> Iterator[Result]:
    yield _try("disk", _disk)
    yield (reached := _try("database", _database))
    if reached.status != "failed":
        for name, check in CHECKS.items():
            yield _try(name, check)


def _try(name: str, check: Callable[[], str]) -> Result:
    try:
        return Result(name, "ok", check())
    except NeedsAttention as advice:
        return Result(name, "warning", str(advice))
    except Exception as error:  # one broken part must not hide the rest
        return Result(name, "failed", " ".join(str(error).split()) or type(error).__name__)


def _disk() -> str:
    free = disk.free_bytes()
    found = f"{filesizeformat(free)} free in {settings.MAILROOM_HOME}."
    if free < disk.LOW_BYTES:
        raise (MailroomError if disk.is_full() else NeedsAttention)(f"Only {found} Free some space.")
    return found


def _database() -> str:
    postgres.start()
    try:
        connection.ensure_connection()
    except Exception as error:
        raise MailroomError(f"{error} Check DATABASE_URL, and that Postgres is running.") from error
    database.prepare()
    return f"{'The private' if postgres.is_private() else 'Your'} Postgres answers, and is up to date."


def _settings() -> str:
    if found := [str(message) for message in checks.run_checks() if message.is_serious()]:
        raise MailroomError(" ".join(found))
    if settings.DEBUG:
        raise NeedsAttention("MAILROOM_DEBUG is on, so error pages show private data. Turn it off.")
    if (
        settings.MAILROOM_HOST not in ("127.0.0.1", "localhost", "::1")
        and "https:" not in settings.MAILROOM_URL
    ):
        raise NeedsAttention(
            "Passwords cross the network unencrypted. Add an HTTPS proxy and set MAILROOM_URL."
        )
    return f"The pages are at {settings.MAILROOM_URL}."


def _shop() -> str:
    products, documents = Product.objects.filter(active=True).count(), Document.objects.count()
    if not (Shop.objects.exists() and products and documents):
        raise NeedsAttention("The profile, the catalogue or the documents are missing. Open Getting started.")
    if unread := Document.objects.exclude(problem="").first():
        raise NeedsAttention(f"{unread.name}: {unread.problem}")
    return f"{Shop.current().name}: {products} products and {documents} documents."


def _encoder() -> str:
    from knowledge.encoder import encode

    return f"It gives vectors of {len(encode(['Hello'])[0])} numbers."


def _search() -> str:
    from knowledge.documents import index

    # Bringing it up to date is both the most thorough check and the remedy.
    try:
        outcome = index.update(wait=False)
    except index.IndexBusy:
        return "Documents are being indexed now."
    except MailroomError as error:
        raise MailroomError(f"{error} Check CHROMA_URL, then run `mailroom reindex`.") from error
    mended = f" {outcome.restored} lost vectors were restored." if outcome.restored else ""
    return f"Chroma holds {outcome.passages} passages.{mended}"


def _calendar() -> str:
    from agents.mcp import client

    try:
        client.call("find_free_slots", {})
    except MailroomError as error:
        raise MailroomError(f"{error} Check the connected calendars, and MAILROOM_MCP_URL if set.") from error
    return "The MCP server finds free times."


def _model() -> str:
    names = sorted({chat.model_name(agent) for agent in chat.AGENTS} - {""})
    if not names:
        return "None is set, so the built-in mode writes the drafts. `mailroom use_model NAME` adds one."
    from agents.chat.setup import try_model

    for name in names:
        try_model(name)
    return f"{', '.join(names)} answers."


def _mail() -> str:
    found = [
        f"{mailbox}: {check.text}"
        for mailbox in Mailbox.objects.all()
        for check in check_connection(mailbox)
        if not check.passed
    ]
    if found := found or mailboxes.problems():
        raise MailroomError(" ".join(found))
    if outbox.writes_to_folder():
        raise NeedsAttention(
            f"Replies go to {settings.MAILROOM_HOME / 'outbox'}. Add a mailbox to send them."
        )
    if settings.MAILROOM_SMTP_URL:
        smtp.check(Server.from_url(settings.MAILROOM_SMTP_URL), Shop.current().address)
    return "Mail can be sent, and no mailbox reports a problem."


def _processes() -> str:
    if silent := problems.silent_parts(Heartbeat.objects.in_bulk()):
        raise NeedsAttention(f"Not running: {', '.join(silent)}. Start them with `mailroom up`.")
    return "The workers and the clock are running."


def _failures() -> str:
    if failed := Conversation.objects.filter(status=Conversation.Status.FAILED).count():
        which = "1 conversation has" if failed == 1 else f"{failed} conversations have"
        raise NeedsAttention(f"{which} a failed mail or reply. See Failed in the inbox.")
    return "No mail or reply has failed."


def _backups() -> str:
    if not settings.MAILROOM_BACKUPS_KEPT:
        return "Nightly backups are off (MAILROOM_BACKUPS_KEPT=0)."
    last = Heartbeat.objects.filter(part="backup").first()
    if last and last.error:
        raise MailroomError(f"The nightly backup failed: {last.error}")
    if last is None or last.seen_at < timezone.now() - timedelta(days=2):
        raise NeedsAttention("No nightly backup in the last two days. The workers make one while `up` runs.")
    return f"The last nightly one was made on {last.host} at {last.seen_at:%Y-%m-%d %H:%M} UTC."


CHECKS: dict[str, Callable[[], str]] = {
    "settings": _settings,
    "shop": _shop,
    "encoder": _encoder,
    "search": _search,
    "calendar": _calendar,
    "chat model": _model,
    "mail": _mail,
    "processes": _processes,
    "failures": _failures,
    "backups": _backups,
}
