"""Mail from Mailroom to the shop's own people: alerts, invitations and password recovery."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import replace

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from config.errors import MailroomError
from triage.mail.compose import Letter, compose, wire_address
from triage.mailboxes.routes import route_for


def send_notice(to: str, subject: str, body: str) -> None:
    """Sends at once, past the outbox. Raises `MailroomError` with the cause if it cannot."""
    route = route_for()
    nonce, domain = secrets.token_hex(8), wire_address(route.sender.address).rpartition("@")[2]
    letter = Letter(
        sender=replace(route.sender, signature=""),
        to=[to],
        subject=subject,
        body=body,
        message_id=f"<notice.{nonce}.{_seal(nonce)}@{domain}>",
        date=timezone.now(),
        auto_submitted="auto-generated",
    )
    route.deliver(compose(letter), to=[to])


def is_notice(message_id: str) -> bool:
    """Some servers copy these to Sent. A link that resets a password must not reach the shared inbox."""
    match = re.fullmatch(r"<notice\.(\w+)\.(\w+)@.+>", message_id.strip())
    return bool(match and constant_time_compare(match[2], _seal(match[1])))


def _seal(nonce: str) -> str:
    return salted_hmac("mailroom.notice", nonce, algorithm="sha256").hexdigest()[:16]


class NoticeBackend(BaseEmailBackend):
    """Django's own mail leaves the same way, as text."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        sent = 0
        for message in email_messages:
            try:
                for recipient in message.recipients():
                    send_notice(recipient, str(message.subject), str(message.body))
                sent += 1
            except MailroomError:
                if not self.fail_silently:
                    raise
        return sent
