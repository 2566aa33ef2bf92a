"""Plays the workers' part, so that a test can take a mail the whole way. Needs `transactional_db`."""

from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from django.utils import timezone

from triage import approvals, intake, outbox, runs, tasks
from triage.models import Approval, Message


def eml(
    text, *, subject="Hello", sender="Ana Souza <ana@example.org>", date: datetime | None = None, **headers
):
    message = EmailMessage()
    given = {
        "From": sender,
        "To": "contato@pontobyte.example.com",
        "Subject": subject,
        "Date": format_datetime(date or timezone.localtime()),
        "Message-ID": make_msgid(domain="example.org"),
    }
    for name, value in (given | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        message[name] = value
    message.set_content(text)
    return message.as_bytes()


def arrive(text, **details) -> Message:
    """A mail comes in (text, or raw bytes) and the agents read it."""
    message, _new = intake.receive(text if isinstance(text, bytes) else eml(text, **details), enqueue=False)
    runs.read_mail(message.conversation_id)
    return Message.objects.get(pk=message.pk)


def approval_of(message) -> Approval:
    return Approval.objects.filter(run__message=message).latest("pk")


def carry_out(approval) -> Approval:
    runs.carry_out(approval.pk)
    for outgoing_id in outbox.due():
        tasks.send(outgoing_id)
    return Approval.objects.get(pk=approval.pk)


def approve(approval, *, user=None, text=None) -> Approval:
    approvals.approve(approval, version=approval.version, user=user, text=text, at_once=True)
    return carry_out(approval)


def revise(approval, *, user=None, **revision) -> Approval:
    approvals.revise(approval, version=approval.version, revision=revision, user=user)
    return carry_out(approval)
