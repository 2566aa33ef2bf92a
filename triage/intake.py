"""The one door for mail, from IMAP, files and the API: store the bytes, then read and place them."""

import hashlib
import logging
from contextlib import suppress
from copy import copy
from dataclasses import replace

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils.translation import gettext_noop

from knowledge.text import storable
from triage import arrival_locks, mailboxes, placing
from triage.mail import limits
from triage.mail.limits import UnreadableMailError
from triage.mail.parse import ParsedMail, parse, parse_headers
from triage.models import Mailbox, Message, RawMail

logger = logging.getLogger(__name__)

Status = Message.Status
MAX_ATTEMPTS = 3
GAVE_UP = gettext_noop("Reading this mail failed %(tries)s times, so it was set aside.") % {
    "tries": MAX_ATTEMPTS
}
_KEPT_OF_OVERSIZED = 64 * 1024


def receive(
    raw: bytes,
    *,
    source: str = "",
    mailbox: Mailbox | None = None,
    ours: bool = False,
    history: bool = False,
    enqueue: bool = True,
) -> tuple[Message, bool]:
    """Take in a mail, and say whether it is new. One that cannot be read comes back as FAILED.

    Call it outside a transaction, so that the bytes are committed before anything reads them.
    """
    message = Message(source=storable(source), mailbox=mailbox, ours=ours, history=history)
    if len(raw) > limits.MAX_BYTES:
        raw, message.error = raw[:_KEPT_OF_OVERSIZED], limits.TOO_LARGE
    return _take_in(raw, message, enqueue=enqueue)


def refuse(headers: bytes, reason: str, *, source: str = "", mailbox: Mailbox | None = None) -> Message:
    """List a mail that was not fetched, so that a person knows to look for it."""
    refused = Message(source=storable(source), mailbox=mailbox, error=reason)
    message, _is_new = _take_in(headers, refused, enqueue=False)
    return message


def read_stored(message_pk: int) -> None:
    """Finish a mail whose reading was cut short. Safe to call twice."""
    if stored := RawMail.objects.filter(pk=message_pk).first():
        with arrival_locks.held(stored.digest):
            if message := Message.objects.filter(pk=message_pk, status=Status.STORED).first():
                _read(message, bytes(stored.content), enqueue=True)


def _take_in(raw: bytes, arriving: Message, *, enqueue: bool) -> tuple[Message, bool]:
    digest = hashlib.sha256(raw).hexdigest()
    with arrival_locks.held(digest):
        stored = Message.objects.filter(raw__digest=digest).first() or _store(arriving, raw, digest)
        if stored.status != Status.STORED:
            return stored, False
        message = _read(stored, raw, enqueue=enqueue)
    return message, message.pk == stored.pk


@transaction.atomic
def _store(message: Message, raw: bytes, digest: str) -> Message:
    message.fingerprint = digest  # until it has been read
    message.save()
    RawMail.objects.create(message=message, digest=digest, content=raw)
    return message


def _read(stored: Message, raw: bytes, *, enqueue: bool) -> Message:
    """Give the finished message, which is an earlier one if this is a copy of it."""
    # Counted first, because a mail that kills the process cannot be counted afterwards.
    Message.objects.filter(pk=stored.pk).update(attempts=F("attempts") + 1)
    own = mailboxes.own_addresses()
    error = GAVE_UP if stored.attempts >= MAX_ATTEMPTS else stored.error
    try:
        if not error:
            return placing.place(copy(stored), parse(raw, own), own, enqueue=enqueue)
    except UnreadableMailError as refusal:
        error = str(refusal)
    except (OperationalError, InterfaceError):
        raise  # the database's fault and not the mail's: it stays STORED for `read_stored`
    except Exception as crash:
        # Only the type is logged, since an exception's text may quote the mail.
        logger.error("Reading message %s raised %s", stored.pk, type(crash).__name__)
        error = gettext_noop("Mailroom could not read this mail (%(kind)s).") % {"kind": type(crash).__name__}
    return _set_aside(stored, raw, own, error)


def _set_aside(stored: Message, raw: bytes, own: set[str], error: str) -> Message:
    mail = ParsedMail()
    if stored.attempts <= MAX_ATTEMPTS:  # past that, even its headers kill the process
        with suppress(Exception):
            mail = parse_headers(raw, own)
    stored.error = error
    return placing.place(
        stored, replace(mail, fingerprint=stored.fingerprint, bounce=None), own, enqueue=False
    )
