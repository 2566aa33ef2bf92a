"""Puts mail in the outbox, and says who may not be written to."""

import uuid
from collections.abc import Sequence
from datetime import datetime

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.state import Invitation
from config.errors import MailroomError
from knowledge.text import storable
from triage import status
from triage.mail import senders
from triage.mail.compose import one_line, wire_address
from triage.mail.headers import Address
from triage.mailboxes import own_addresses
from triage.mailboxes.routes import route_for
from triage.models import Approval, Conversation, Message, Outgoing

MOST_FILE_MEGABYTES = 25
MOST_RECIPIENTS = 50


def refusal(address: str, parent: Message | None) -> str:
    """Why this address may not be written to, or "" if it may."""
    if not address:
        return _("There is no address to reply to.")
    try:
        wire_address(address)
    except MailroomError as error:
        return str(error)
    if address.lower() in own_addresses():
        return _("%(address)s is one of the shop's own addresses.") % {"address": address}
    if _is_machine(address, parent):
        return _("%(address)s is a machine, and Mailroom never answers one.") % {"address": address}
    return ""


def signature_for(conversation: Conversation, parent: Message | None = None) -> str:
    """What will be added below a reply."""
    return route_for(conversation, parent).sender.signature


def queue(
    conversation: Conversation,
    *,
    to: str | Sequence[str],
    cc: Sequence[str] = (),
    subject: str,
    body: str,
    parent: Message | None = None,
    approval: Approval | None = None,
    invitation: Invitation | None = None,
    files: Sequence["UploadedFile[bytes]"] = (),
    author: User | None = None,
    automatic: bool = False,
    send_at: datetime | None = None,
) -> Outgoing:
    """Queueing an approval's reply again returns the row that it already has."""
    with status.changing(conversation.pk):
        if approval and (existing := Outgoing.objects.filter(approval=approval).first()):
            return existing
        addressees, copied = recipients([to] if isinstance(to, str) else to, cc, parent)
        if sum(file.size or 0 for file in files) > MOST_FILE_MEGABYTES * 2**20:
            text = _("The attachments of one mail may add up to %(size)s MB.")
            raise MailroomError(text % {"size": MOST_FILE_MEGABYTES})
        domain = wire_address(route_for(conversation, parent).sender.address).rpartition("@")[2]
        outgoing = conversation.outgoing.create(
            approval=approval,
            parent=parent,
            author=author,
            message_id=f"<{uuid.uuid4().hex}@{domain}>",
            to=addressees,
            cc=copied,
            subject=one_line(storable(subject)),
            body=storable(body),
            invitation=invitation,
            automatic=automatic,
            send_at=send_at or timezone.now(),
        )
        for file in files:
            content = b"".join(file.chunks())
            outgoing.files.create(
                filename=storable(file.name or ""),
                content_type=storable(file.content_type or ""),
                size=len(content),
                content=content,
            )
        return outgoing


def recipients(to: Sequence[str], cc: Sequence[str], parent: Message | None) -> tuple[list[str], list[str]]:
    """To and Cc without doubles. Raises if any may not be written to."""
    if len(to) + len(cc) > MOST_RECIPIENTS:
        raise MailroomError(_("One mail may go to %(count)s addresses.") % {"count": MOST_RECIPIENTS})
    addressees = {address.strip().lower(): address.strip() for address in to or [""]}
    # A copy to ourselves would come back as new mail, and the conversation keeps one anyway.
    left_out = own_addresses() | addressees.keys() | {""}
    copied = {key: address.strip() for address in cc if (key := address.strip().lower()) not in left_out}
    for address in (addressees | copied).values():
        if reason := refusal(address, parent):
            raise MailroomError(reason)
    return list(addressees.values()), list(copied.values())


def _is_machine(address: str, parent: Message | None) -> bool:
    address = address.lower()
    if address.startswith("mailer-daemon@"):
        return True
    if parent is None or address not in (parent.from_address.lower(), parent.reply_to.lower()):
        return senders.is_unattended(Address("", address))
    # A person who corrects a mail's category has read it, and knows better than its headers.
    return not parent.corrected_categories and bool(
        parent.machine or senders.is_unattended(Address("", address))
    )
