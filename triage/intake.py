"""The one door for mail, from IMAP, files and the API: store the bytes, then read and thread them."""

import hashlib
import logging
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import UTC

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils.translation import gettext_noop

from knowledge.text import storable
from triage import answering, approvals, arrival_locks, mailboxes, outbox, queues, status, threads
from triage.mail import limits, senders
from triage.mail.headers import Address
from triage.mail.limits import UnreadableMailError
from triage.mail.parse import ParsedMail, parse, parse_headers
from triage.models import Approval, Attachment, Conversation, Mailbox, Message, Outgoing, RawMail

logger = logging.getLogger(__name__)

Status = Message.Status
MAX_ATTEMPTS = 3
GAVE_UP = gettext_noop("Reading this mail failed %(tries)s times, so it was set aside.") % {
    "tries": MAX_ATTEMPTS
}
_KEPT_OF_OVERSIZED = 64 * 1024
_COPIED_FIELDS = (
    "message_id", "in_reply_to", "references", "from_name", "from_address", "reply_to",
    "to", "cc", "subject", "text", "full_text", "html", "calendar",
)  # fmt: skip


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
            return _file(copy(stored), parse(raw, own), own, enqueue=enqueue)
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
    return _file(stored, replace(mail, fingerprint=stored.fingerprint, bounce=None), own, enqueue=False)


@transaction.atomic
def _file(message: Message, mail: ParsedMail, own: set[str], *, enqueue: bool) -> Message:
    arrival_locks.until_commit(mail.message_id or mail.fingerprint)
    outsiders = [Address("", address) for address in (*mail.to, *mail.cc) if address not in own]
    ours = _is_ours(mail, own, outsiders, in_sent_folder=message.ours)
    outgoing = Outgoing.objects.filter(message_id=mail.message_id).first() if ours else None
    earlier = Message.objects.filter(fingerprint=mail.fingerprint).exclude(pk=message.pk).first()
    if twin := earlier or (outgoing and outgoing.sent_message):
        Message.objects.filter(pk=message.pk).delete()
        return twin

    _fill(message, mail)
    message.ours = ours
    if outgoing:
        message.machine = ""  # an automatic reply from the outbox is an answer, unlike an out-of-office
    message.status = _first_status(message, mail, from_us=mail.reply_to in own)
    if related := outgoing or _bounced(message, mail):
        conversation_id = related.conversation_id
    else:
        conversation_id = threads.conversation_for(message, outsiders if ours else [mail.correspondent]).pk
    with status.changing(conversation_id) as conversation:
        message.conversation = conversation
        message.save()
        _save_files(message, mail)
        if outgoing:
            Outgoing.objects.filter(pk=outgoing.pk).update(sent_message=message)
        elif not message.history:
            _note_arrival(conversation, message)
    if enqueue and message.status == Status.QUEUED:
        queues.read_mail(conversation_id)
    return message


def _is_ours(mail: ParsedMail, own: set[str], outsiders: list[Address], *, in_sent_folder: bool) -> bool:
    if in_sent_folder:
        # A site's contact form that sends through the shop's account leaves its copy there too.
        return bool(outsiders) or mail.correspondent.address == mail.from_address
    return bool(outsiders) and mail.correspondent.address in own and mail.machine != "bounce"


def _fill(message: Message, mail: ParsedMail) -> None:
    for name in _COPIED_FIELDS:
        setattr(message, name, getattr(mail, name))
    message.fingerprint = mail.fingerprint
    message.date = (mail.date or message.received_at).astimezone(UTC)
    message.utc_offset = mail.date.utcoffset() if mail.date else None
    message.machine = mail.machine or ""
    message.attempts = 0  # the agents count their own


def _first_status(message: Message, mail: ParsedMail, *, from_us: bool) -> Status:
    if message.history:
        return Status.HISTORY
    if message.ours:
        return Status.SENT
    if message.error:
        return Status.FAILED
    if from_us:
        # A form that names no address to answer is still a customer.
        return Status.NEEDS_PERSON if senders.is_form(mail.subject, mail.text) else Status.FILED
    return Status.QUEUED


def _bounced(message: Message, mail: ParsedMail) -> Outgoing | None:
    if mail.bounce is None or mail.bounce.delayed or message.history:
        return None
    sent = Outgoing.objects.filter(message_id__in=mail.bounce.message_ids).order_by("pk").last()
    return outbox.record_bounce(sent.message_id, mail.bounce.reason) if sent else None


def _save_files(message: Message, mail: ParsedMail) -> None:
    Attachment.objects.bulk_create(
        Attachment(
            message=message,
            filename=file.filename,
            content_type=file.content_type,
            size=len(file.content),
            content=file.content,
            content_id=file.content_id,
            inline=file.inline,
        )
        for file in mail.files
    )


def _note_arrival(conversation: Conversation, message: Message) -> None:
    if message.machine or message.status == Status.FILED:
        return
    if message.ours:
        messages = answering.outline(conversation)
        waiting = conversation.approvals.filter(state__in=Approval.LIVE).values_list(
            "run__message", flat=True
        )
        # An answer written before the customer's latest mail does not answer that one.
        if all(answering.answers(message, asked, messages) for asked in messages if asked.pk in waiting):
            approvals.supersede(conversation)
    else:
        conversation.closed_at = conversation.snoozed_until = None
