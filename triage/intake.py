"""The one door for mail, from IMAP, files and the API: store the bytes, then read and thread them."""

import hashlib
import logging
from dataclasses import replace
from datetime import UTC

from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import F

from knowledge.text import storable
from triage import approvals, mailboxes, outbox, queues, status, threads
from triage.mail import limits, senders
from triage.mail.headers import Address
from triage.mail.limits import UnreadableMailError
from triage.mail.parse import ParsedMail, parse, parse_headers
from triage.models import Approval, Attachment, Conversation, Mailbox, Message, Outgoing, RawMail

logger = logging.getLogger(__name__)

Status = Message.Status
MAX_ATTEMPTS = 3
GAVE_UP = f"Reading this mail failed {MAX_ATTEMPTS} times, so it was set aside."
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
    error = ""
    if len(raw) > limits.MAX_BYTES:
        raw, error = raw[:_KEPT_OF_OVERSIZED], limits.TOO_LARGE
    stored, created = _store(
        raw, Message(source=storable(source), mailbox=mailbox, ours=ours, history=history, error=error)
    )
    message = _read(stored, raw, enqueue=enqueue) if stored.status == Status.STORED else stored
    return message, created and message.pk == stored.pk


def refuse(headers: bytes, reason: str, *, source: str = "", mailbox: Mailbox | None = None) -> Message:
    """List a mail that was not fetched, so that a person knows to look for it."""
    stored, _created = _store(headers, Message(source=storable(source), mailbox=mailbox, error=reason))
    return _read(stored, headers, enqueue=False) if stored.status == Status.STORED else stored


def read_stored(message_pk: int) -> None:
    """Finish a mail whose reading was cut short. Safe to call twice."""
    if stored := RawMail.objects.filter(pk=message_pk, message__status=Status.STORED).first():
        _read(stored.message, bytes(stored.content), enqueue=True)


def _store(raw: bytes, message: Message) -> tuple[Message, bool]:
    # The digest stands in for the fingerprint until the mail has been read.
    message.fingerprint = digest = hashlib.sha256(raw).hexdigest()
    while not (known := Message.objects.filter(raw__digest=digest).first()):
        try:
            with transaction.atomic():
                message.save()
                RawMail(message=message, digest=digest, content=raw).save(force_insert=True)
        except IntegrityError as error:
            if "fingerprint" not in str(error):
                raise
        else:
            return message, True
    return known, False


def _read(stored: Message, raw: bytes, *, enqueue: bool) -> Message:
    """Give the finished message, which is an earlier one if this is a copy of it."""
    # Counted first, because a mail that kills the process cannot be counted afterwards.
    Message.objects.filter(pk=stored.pk, status=Status.STORED).update(attempts=F("attempts") + 1)
    own = mailboxes.own_addresses()
    if stored.attempts >= MAX_ATTEMPTS:
        # Not even its headers are read again, unless they are known not to be the cause.
        mail = parse_headers(raw, own) if stored.attempts == MAX_ATTEMPTS else ParsedMail()
        return _file(stored, mail, own, error=GAVE_UP)
    error = stored.error
    try:
        if not error:
            return _file(stored, parse(raw, own), own, enqueue=enqueue)
    except UnreadableMailError as refusal:
        error = str(refusal)
    except (OperationalError, InterfaceError):
        raise  # the database's fault and not the mail's: it stays STORED for `read_stored`
    except Exception as crash:
        # Only the type is logged, since an exception's text may quote the mail.
        logger.error("Reading message %s raised %s", stored.pk, type(crash).__name__)
        error = f"Mailroom could not read this mail ({type(crash).__name__})."
    return _file(stored, parse_headers(raw, own), own, error=error)


@transaction.atomic
def _file(
    stored: Message, mail: ParsedMail, own: set[str], *, error: str = "", enqueue: bool = False
) -> Message:
    if error:
        mail = replace(mail, fingerprint=stored.fingerprint, bounce=None)
    threads.lock(mail.from_address if mail.correspondent.address in own else mail.correspondent.address)
    message = Message.objects.select_for_update().filter(pk=stored.pk).first()
    if message and message.status != Status.STORED:
        return message  # another process was quicker

    outsiders = [Address("", address) for address in (*mail.to, *mail.cc) if address not in own]
    ours = _is_ours(mail, own, outsiders, in_sent_folder=stored.ours)
    outgoing = Outgoing.objects.filter(message_id=mail.message_id).first() if ours else None
    earlier = Message.objects.filter(fingerprint=mail.fingerprint).exclude(pk=stored.pk).first()
    if twin := earlier or (outgoing and outgoing.sent_message):
        Message.objects.filter(pk=stored.pk).delete()
        return twin
    if message is None:
        return stored  # erased meanwhile

    _fill(message, mail, error)
    # Our own out-of-office answers nobody, but an automatic reply from the outbox does.
    message.ours = ours and bool(outgoing or not mail.machine)
    message.machine = "" if message.ours else message.machine
    message.status = _first_status(message, mail, from_us=ours or mail.reply_to in own)
    related = outgoing or _bounced(message, mail)
    correspondents = outsiders if ours else [mail.correspondent]
    conversation_id = (
        related.conversation_id if related else threads.conversation_for(message, correspondents).pk
    )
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


def _fill(message: Message, mail: ParsedMail, error: str) -> None:
    for name in _COPIED_FIELDS:
        setattr(message, name, getattr(mail, name))
    message.fingerprint = mail.fingerprint
    message.date = (mail.date or message.received_at).astimezone(UTC)
    message.utc_offset = mail.date.utcoffset() if mail.date else None
    message.machine = mail.machine or ""
    message.error = error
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
    if message.ours:
        # An answer written before the customer's latest mail does not answer that one.
        waiting = conversation.approvals.filter(state__in=Approval.LIVE)
        if not waiting.filter(run__message__date__gt=message.date).exists():
            approvals.supersede(conversation)
    elif not message.machine and message.status != Status.FILED:
        conversation.closed_at = conversation.snoozed_until = None
