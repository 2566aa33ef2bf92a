"""Everything held about one customer: handing it over, and erasing it."""

import json
import re
import zipfile
from contextlib import ExitStack
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Model, Q, QuerySet

from config.errors import MailroomError
from knowledge.documents import index
from scheduling import erasure
from triage import mailboxes, status
from triage.locks import conversation_lock
from triage.models import Conversation, Draft, Event, Message, Outgoing, RawMail, StaffQuestion, Trial
from triage.operating import retention


def _conversations(address: str) -> QuerySet[Conversation]:
    if address.lower() in mailboxes.own_addresses():
        raise MailroomError(f"{address} is the shop's own address.")
    answered_there = Message.objects.filter(ours=False, reply_to__iexact=address).values("conversation")
    return Conversation.objects.filter(Q(correspondent__iexact=address) | Q(pk__in=answered_there))


def _messages(address: str) -> QuerySet[Message]:
    return Message.objects.filter(
        Q(conversation__in=_conversations(address)) | Q(from_address__iexact=address)
    )


def _learnt(message_ids: list[int]) -> dict[type[Model], QuerySet[Any]]:
    """Whatever is learnt carries a `message_id`, so a new kind of lesson is found without a change here."""
    return {
        model: model._default_manager.filter(message_id__in=message_ids)
        for model in apps.get_app_config("knowledge").get_models()
        if any(field.name == "message_id" for field in model._meta.fields)
    }


def count_messages(address: str) -> int:
    return _messages(address).count()


def export(address: str, target: Path) -> None:
    conversations, messages = _conversations(address), _messages(address)
    records = {
        "conversations": conversations.values("id", "subject", "correspondent_name", "status", "categories"),
        "messages": messages.values("id", "conversation", "date", "from_address", "to", "subject", "text"),
        "drafts": Draft.objects.filter(approval__conversation__in=conversations).values(
            "approval__conversation", "created_at", "to", "text"
        ),
        "outgoing": Outgoing.objects.filter(conversation__in=conversations).values(
            "conversation", "state", "to", "subject", "body"
        ),
        "events": Event.objects.filter(conversation__in=conversations).values(
            "conversation", "created_at", "kind", "detail"
        ),
        "meetings": erasure.export(address),
    }
    data: dict[str, Any] = {name: list(rows) for name, rows in records.items()}
    if not data["messages"] and not data["conversations"] and not data["meetings"]:
        raise MailroomError(f"Mailroom holds nothing about {address}.")
    data["learnt"] = {
        model._meta.model_name: [{k: v for k, v in row.items() if k != "vector"} for row in rows.values()]
        for model, rows in _learnt([message["id"] for message in data["messages"]]).items()
    }
    target.touch(mode=0o600)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.json", json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1))
        for raw in RawMail.objects.filter(message__in=messages).iterator(chunk_size=10):
            archive.writestr(f"mail/{raw.pk}.eml", raw.content)


def erase(address: str) -> None:
    with ExitStack() as held:
        # A worker in one of these conversations would store a checkpoint or a lesson behind our back.
        for pk in _conversations(address).order_by("pk").values_list("pk", flat=True):
            held.enter_context(conversation_lock(pk, wait=True))
        _erase_files(address)
        _erase_rows(address)
    retention.prune_checkpoints()
    index.update()  # drops the vectors of the answers that were learnt from them


def _erase_files(address: str) -> None:
    replies = Outgoing.objects.filter(conversation__in=_conversations(address))
    reply_ids = set(replies.values_list("message_id", flat=True))
    for file in settings.MAILROOM_HOME.glob("outbox/*.eml"):
        with file.open("rb") as content:
            headers = BytesHeaderParser().parse(content)
        recipients = {recipient.lower() for _name, recipient in getaddresses(headers.get_all("To", []))}
        if address.lower() in recipients or headers.get("Message-ID", "").strip() in reply_ids:
            file.unlink()


@transaction.atomic
def _erase_rows(address: str) -> None:
    # By key, because what finds a conversation may be a message that is about to go.
    keys = list(_conversations(address).values_list("pk", flat=True))
    conversations, messages = Conversation.objects.filter(pk__in=keys), _messages(address)
    drafts = Draft.objects.filter(approval__conversation__in=keys)
    erasure.erase(address, change_ids=[draft.change_id for draft in drafts if draft.change_id])
    shared = set(messages.exclude(conversation__in=conversations).values_list("conversation", flat=True))
    for rows in [*_learnt(list(messages.values_list("pk", flat=True))).values(), messages, conversations]:
        # The admin's own log remembers each row that was changed there by its text.
        ids = [str(pk) for pk in rows.values_list("pk", flat=True)]
        LogEntry.objects.filter(
            content_type=ContentType.objects.get_for_model(rows.model), object_id__in=ids
        ).delete()
        rows.delete()
    for conversation_id in shared - {None}:
        status.refresh(conversation_id)
    # Not as a part of joana@example.org.br. In JSON, a line begins after the two characters \n.
    whole = rf"(^|[^\w.+-]|\\n){re.escape(address)}(?![\w-]|\.\w)"
    StaffQuestion.objects.filter(Q(text__iregex=whole) | Q(reply__iregex=whole)).delete()
    Trial.objects.filter(text__iregex=whole).delete()
