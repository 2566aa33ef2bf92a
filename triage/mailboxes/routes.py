"""Chooses who a mail is sent as and which way it leaves."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from knowledge.models import Shop
from triage.mail.compose import Sender
from triage.mailboxes import smtp
from triage.mailboxes.errors import ServerError, TemporaryError
from triage.mailboxes.servers import Server
from triage.models import Conversation, Mailbox, Message

NO_ADDRESS = "mailroom@localhost"


@dataclass(frozen=True)
class Route:
    sender: Sender
    mailbox: Mailbox | None

    def server(self) -> Server | None:
        """None means the outbox folder."""
        if self.mailbox and self.mailbox.smtp_host:
            return Server.smtp(self.mailbox)
        return Server.from_url(settings.MAILROOM_SMTP_URL) if settings.MAILROOM_SMTP_URL else None

    def deliver(
        self,
        raw: bytes,
        *,
        to: Sequence[str],
        cc: Sequence[str] = (),
        before_commit: Callable[[], None] = lambda: None,
    ) -> dict[str, ServerError]:
        """As `smtp.deliver`."""
        if (server := self.server()) is None:
            _write_to_folder(raw, before_commit)
            return {}
        if self.sender.address == NO_ADDRESS:
            raise ServerError(_("There is no address to send from. Fill in the shop's e-mail address."))
        return smtp.deliver(
            server, raw, sender=self.sender.address, to=to, cc=cc, before_commit=before_commit
        )


def route_for(conversation: Conversation | None = None, parent: Message | None = None) -> Route:
    """The conversation's mailbox, else the one written to, else the first that can send, else the shop."""
    everyone = list(Mailbox.objects.all())
    written_to = {address.lower() for address in (*parent.to, *parent.cc)} if parent else set()
    fitting = [mailbox for mailbox in everyone if conversation and mailbox.pk == conversation.mailbox_id]
    fitting += [mailbox for mailbox in everyone if mailbox.addresses & written_to]
    senders = [mailbox for mailbox in fitting + everyone if mailbox.smtp_host]
    shop = Shop.current()
    if mailbox := next(iter(senders + fitting), None):
        return Route(Sender(mailbox.name or shop.name, mailbox.address, mailbox.signature), mailbox)
    return Route(Sender(shop.name, shop.address or NO_ADDRESS), None)


def writes_to_folder() -> bool:
    return not settings.MAILROOM_SMTP_URL and not Mailbox.objects.exclude(smtp_host="").exists()


def _write_to_folder(raw: bytes, before_commit: Callable[[], None]) -> None:
    folder: Path = settings.MAILROOM_HOME / "outbox"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        # Private from the start, and under another name until it is whole.
        descriptor, partial = tempfile.mkstemp(dir=folder, prefix=".", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
            before_commit()
            Path(partial).replace(folder / f"{hashlib.sha256(raw).hexdigest()[:20]}.eml")
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        text = _("The mail could not be written to %(folder)s: %(cause)s")
        raise TemporaryError(text % {"folder": folder, "cause": error.strerror}) from error
