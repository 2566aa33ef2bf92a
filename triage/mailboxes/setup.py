"""What the owner does with a mailbox: saving its settings and testing them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from config.errors import MailroomError
from triage.mailboxes import imap, oauth, smtp
from triage.mailboxes.servers import Server
from triage.mailboxes.state import problem_with
from triage.models import Mailbox, Outgoing

GRANT_DEPENDS_ON = {"login", "address", "username", "oauth_client_id", "oauth_tenant", "oauth_token_url"}


@dataclass(frozen=True)
class Check:
    passed: bool
    text: str


@transaction.atomic
def save_settings(mailbox: Mailbox, changed: Iterable[str]) -> None:
    """Writes only the changed fields of a known mailbox, because the fetcher writes the others."""
    fields = set(changed)
    if mailbox.pk is None:
        mailbox.save()
        return
    mailbox.changed_at, mailbox.fetch_error = timezone.now(), ""
    mailbox.save(update_fields=[*fields, "changed_at", "fetch_error"])
    if fields & GRANT_DEPENDS_ON:
        oauth.disconnect(mailbox)
    waiting = Outgoing.objects.filter(mailbox=mailbox, state=Outgoing.State.QUEUED, attempts__gt=0)
    waiting.update(send_at=timezone.now())


def check_connection(mailbox: Mailbox) -> list[Check]:
    """Signs in to each server, and neither fetches nor sends."""
    if mailbox.needs_connecting:
        return [Check(False, problem_with(mailbox))]
    checks = []
    if mailbox.receives:
        checks.append(_check(_("Receiving"), _check_imap, mailbox))
    if mailbox.smtp_host:
        checks.append(_check(pgettext("mailbox", "Sending"), _check_smtp, mailbox))
    return checks


def _check(side: str, attempt: Callable[[Mailbox], str], mailbox: Mailbox) -> Check:
    try:
        return Check(True, f"{side}: {attempt(mailbox)}")
    except MailroomError as error:
        return Check(False, f"{side}: {error}")


def _check_imap(mailbox: Mailbox) -> str:
    with imap.session(mailbox) as client:
        count = imap.examine(client, mailbox.inbox_folder)[b"EXISTS"]
        if sent_folder := imap.find_sent_folder(client, mailbox):
            imap.examine(client, sent_folder)
            text = _("connected. Mails in %(inbox)s: %(count)s. Sent mail is kept in %(sent)s.")
        else:
            text = _("connected. Mails in %(inbox)s: %(count)s. There is no Sent folder; one will be made.")
    return text % {"inbox": mailbox.inbox_folder, "count": count, "sent": sent_folder}


def _check_smtp(mailbox: Mailbox) -> str:
    smtp.check(Server.smtp(mailbox), mailbox.address)
    return _("connected. The server accepts mail from %(address)s.") % {"address": mailbox.address}
