"""Shows on the server what Mailroom has sent. Nothing here can cause a mail to be sent again."""

import logging
from datetime import timedelta

from django.utils import timezone
from imapclient import ANSWERED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from triage.mailboxes import providers
from triage.mailboxes.errors import quote
from triage.models import Mailbox, Outgoing, RawMail

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=10)
GIVE_UP_AFTER = timedelta(days=7)
PER_ROUND = 20


def file_sent_mail(client: IMAPClient, mailbox: Mailbox, sent_folder: str | None) -> None:
    now = timezone.now()
    due = Outgoing.objects.filter(mailbox=mailbox, copy_at__lte=now, sent_message__isnull=False)
    for outgoing in due.select_related("parent").order_by("copy_at")[:PER_ROUND]:
        row = Outgoing.objects.filter(pk=outgoing.pk)
        # Put off first, so that a copy which breaks the connection cannot keep mail from being fetched.
        row.update(copy_at=now + RETRY_AFTER if now - outgoing.released_at < GIVE_UP_AFTER else None)
        try:
            if not _server_keeps_copy(mailbox):
                sent_folder = sent_folder or _create_sent_folder(client)
                _copy(client, outgoing, sent_folder)
            if mailbox.mark_answered:
                _mark_answered(client, mailbox, outgoing)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            logger.warning("Outgoing mail %s was not copied to Sent: %s", outgoing.pk, quote(str(error)))
            row.update(copy_error=quote(str(error)))
        else:
            row.update(copy_at=None, copy_error="")


def _server_keeps_copy(mailbox: Mailbox) -> bool:
    provider = providers.at_host(mailbox.smtp_host)
    return bool(provider and provider.keeps_sent_copy and provider.imap_host == mailbox.imap_host.lower())


def _create_sent_folder(client: IMAPClient) -> str:
    personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
    name = f"{personal[0][0] if personal else ''}Sent"
    client.create_folder(name)
    client.subscribe_folder(name)
    return name


def _copy(client: IMAPClient, outgoing: Outgoing, folder: str) -> None:
    client.select_folder(folder, readonly=True)
    if not client.search(["HEADER", "Message-ID", outgoing.message_id]):
        raw = RawMail.objects.get(message__outgoing=outgoing).content
        client.append(folder, bytes(raw), flags=[SEEN], msg_time=outgoing.sent_at)


def _mark_answered(client: IMAPClient, mailbox: Mailbox, outgoing: Outgoing) -> None:
    message_id = outgoing.parent.message_id if outgoing.parent else ""
    if message_id and message_id.isascii() and message_id.isprintable():
        client.select_folder(mailbox.inbox_folder)
        client.add_flags(client.search(["HEADER", "Message-ID", message_id]), [ANSWERED], silent=True)
