"""Mail that a person writes by hand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.gaps import gap
from config.errors import MailroomError
from knowledge.models import Shop
from triage import approvals, outbox, status
from triage.mail import subjects
from triage.mail.compose import reply_subject
from triage.models import (
    Approval,
    Conversation,
    Event,
    Message,
    Outgoing,
    OutgoingFile,
    SavedReply,
    Submission,
)


@dataclass(frozen=True)
class Letter:
    token: UUID
    to: Sequence[str]
    cc: Sequence[str]
    subject: str
    body: str
    files: Sequence["UploadedFile[bytes]"] = ()
    kept_files: Sequence[OutgoingFile] = ()  # of a mail that was undone


@transaction.atomic
def send(letter: Letter, *, conversation: Conversation | None, user: User) -> Outgoing:
    """Queue a reply, or a new mail, to go after the undo delay. It replaces a waiting draft."""
    # A second post of the same form waits here until the first commits.
    submission, _created = Submission.objects.get_or_create(token=letter.token)
    if submission.outgoing:
        return submission.outgoing
    approvals.check_sendable(letter.body)
    with status.changing((conversation or _start(letter)).pk) as conversation:
        _withdraw_draft(conversation, user)
        submission.outgoing = outgoing = outbox.queue(
            conversation,
            to=letter.to,
            cc=letter.cc,
            subject=letter.subject,
            body=letter.body,
            parent=message_to_answer(conversation),
            files=[*map(_as_upload, letter.kept_files), *letter.files],
            author=user,
            send_at=timezone.now() + timedelta(seconds=settings.MAILROOM_UNDO_SECONDS),
        )
        submission.save()
        conversation.closed_at = conversation.snoozed_until = None
        conversation.events.create(kind=Event.Kind.WROTE, actor=user)
    return outgoing


def message_to_answer(conversation: Conversation) -> Message | None:
    """The last mail that a person wrote to us, or failing that the last of any kind."""
    messages = conversation.messages.defer("html", "full_text", "calendar", "search").order_by("date", "pk")
    return messages.filter(ours=False, machine="").last() or messages.last()


def reply_heading(conversation: Conversation) -> dict[str, str]:
    parent = message_to_answer(conversation)
    to = parent.reply_to if parent and not parent.ours else ""
    subject = reply_subject(parent.subject) if parent else conversation.subject
    return {"to": to or conversation.correspondent, "subject": subject}


def as_it_was_written(undone: Outgoing) -> dict[str, object]:
    return {
        "to": ", ".join(undone.to),
        "cc": ", ".join(undone.cc),
        "subject": undone.subject,
        "body": undone.body,
        "files": undone.files.defer("content").order_by("pk"),
    }


def saved_replies(*, customer: str, order: str, user: User, shop: Shop) -> list[tuple[str, str]]:
    """Titles and texts. A placeholder whose value is not known becomes a gap."""
    known = {
        "customer": customer.partition(" ")[0] or gap(_("customer’s name")),
        "order": order or gap(_("order number")),
        "me": user.get_full_name() or user.get_username(),
        "shop": shop.name or gap(_("shop’s name")),
    }
    return [
        (reply.title, re.sub(r"\{(\w+)\}", lambda name: known.get(name[1]) or gap(name[1]), reply.body))
        for reply in SavedReply.objects.all()
    ]


def _as_upload(file: OutgoingFile) -> SimpleUploadedFile:
    return SimpleUploadedFile(file.filename, bytes(file.content), file.content_type)


def _start(letter: Letter) -> Conversation:
    return Conversation.objects.create(
        correspondent=letter.to[0].lower(), subject=letter.subject, subject_key=subjects.key(letter.subject)
    )


def _withdraw_draft(conversation: Conversation, user: User) -> None:
    live = conversation.approvals.filter(state__in=Approval.LIVE).first()
    if live and (live.state == Approval.State.CLAIMED or live.verdict == "approve"):
        raise MailroomError(_("A decision on the draft is being carried out. Read it before you send yours."))
    approvals.supersede(conversation, user=user)
