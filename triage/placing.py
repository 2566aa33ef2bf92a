"""Puts a mail that has been read in its conversation, and works out what its arrival means there."""

from datetime import UTC

from django.db import transaction

from triage import answering, approvals, arrival_locks, outbox, queues, status, threads
from triage.mail import senders
from triage.mail.headers import Address
from triage.mail.parse import ParsedMail
from triage.models import Approval, Attachment, Conversation, Message, Outgoing

Status = Message.Status

_COPIED_FIELDS = (
    "message_id", "in_reply_to", "references", "from_name", "from_address", "reply_to",
    "to", "cc", "subject", "text", "full_text", "html", "calendar",
)  # fmt: skip


@transaction.atomic
def place(message: Message, mail: ParsedMail, own: set[str], *, enqueue: bool) -> Message:
    """Give the message, or the earlier one that it is a copy of."""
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
