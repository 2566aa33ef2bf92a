"""Brings one mailbox up to date, once or for as long as it is told to."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Event

from django import db
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from imapclient import IMAPClient

from config.errors import MailroomError
from config.outages import DATABASE_DOWN
from triage import queues
from triage.mailboxes import copies, imap
from triage.mailboxes.errors import LoginError, ServerError
from triage.mailboxes.folders import Folder
from triage.mailboxes.locks import Work, holding
from triage.mailboxes.state import caught_up
from triage.models import Mailbox, Message

logger = logging.getLogger(__name__)

# How long a round vouches for the mailbox, beyond the pause until the next one.
FRESH_FOR = timedelta(seconds=20)
LONGEST_PAUSE_SECONDS = 20
# Providers lock an account that keeps presenting a wrong password.
LOGIN_PAUSE_SECONDS = 300


def fetch_once(mailbox: Mailbox) -> int | None:
    """The number of mails read, or None when a running fetcher already looks after this mailbox."""
    with holding(Work.FETCHING, mailbox.pk) as lock:
        if not lock:
            return None
        with _recording_failure(mailbox), imap.session(mailbox) as client:
            return _round(client, mailbox, imap.find_sent_folder(client, mailbox), Event())


def catch_up(mailbox: Mailbox | None) -> None:
    """For a command that drafts or sends by itself, perhaps with no fetcher running."""
    if mailbox and not caught_up(mailbox.pk):
        fetch_once(mailbox)


def watch(mailbox: Mailbox, stop: Event) -> None:
    """Fetches until `stop` is set, whatever fails. With another fetcher at work it stands by."""
    pause = 0.0
    while not stop.wait(pause):
        pause = min(max(2 * pause, 1), LONGEST_PAUSE_SECONDS)
        try:
            for _round_done in _rounds(mailbox, stop):
                pause = 1
        except LoginError as error:
            logger.warning("%s: %s", mailbox, error)
            pause = LOGIN_PAUSE_SECONDS
        except MailroomError as error:
            logger.warning("%s: %s", mailbox, error)
        except DATABASE_DOWN:
            logger.warning("%s: fetching waits for the database.", mailbox)
        finally:
            db.connection.close()


def _rounds(mailbox: Mailbox, stop: Event) -> Iterator[None]:
    with holding(Work.FETCHING, mailbox.pk) as lock:
        if not lock:
            return
        stored = Mailbox.objects.filter(pk=mailbox.pk)
        mailbox.fetched_at = stored.values_list("fetched_at", flat=True).first()
        with _recording_failure(mailbox), imap.session(mailbox) as client:
            sent_folder = None
            # Polling, because IDLE watches only one folder and says nothing when it has silently died.
            while not stop.is_set():
                lock.execute("SELECT 1")  # raises if Postgres has restarted, and the lock is gone
                sent_folder = sent_folder or imap.find_sent_folder(client, mailbox)
                _round(client, mailbox, sent_folder, stop)
                yield
                stop.wait(settings.MAILROOM_FETCH_SECONDS)
        stored.update(caught_up_until=None)


def _round(client: IMAPClient, mailbox: Mailbox, sent_folder: str | None, stop: Event) -> int:
    count, unread = 0, {}
    # The inbox first, so that a colleague's answer finds the mail that it answers.
    for name, sent in ((mailbox.inbox_folder, False), (sent_folder, True)):
        for message in Folder(client, mailbox, name, sent=sent).new_mail() if name else ():
            count += 1
            if message.status == Message.Status.QUEUED and message.conversation_id:
                unread[message.conversation_id] = True
            if stop.is_set():
                return count
    mailbox.fetched_at = now = timezone.now()
    until = now + FRESH_FOR + timedelta(seconds=settings.MAILROOM_FETCH_SECONDS)
    Mailbox.objects.filter(pk=mailbox.pk).update(fetched_at=now, caught_up_until=until, fetch_error="")
    # Only now, so that no draft is made for mail that a colleague has already answered.
    for conversation_id in unread:
        queues.read_mail(conversation_id)
    copies.file_sent_mail(client, mailbox, sent_folder)
    return count


@contextmanager
def _recording_failure(mailbox: Mailbox) -> Iterator[None]:
    try:
        yield
    except DATABASE_DOWN:
        raise
    except Exception as error:
        # Only the type of a surprise is kept, since its text may quote a mail.
        surprise = _("Fetching failed unexpectedly (%(kind)s).") % {"kind": type(error).__name__}
        failure = error if isinstance(error, MailroomError) else ServerError(surprise)
        Mailbox.objects.filter(pk=mailbox.pk).update(fetch_error=str(failure), caught_up_until=None)
        raise failure from None
