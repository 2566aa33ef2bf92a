"""Mail in, and the list of what came in."""

from datetime import datetime

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.errors import HttpError
from ninja.pagination import paginate
from pydantic import AwareDatetime

from knowledge.text import storable
from triage import intake, roles
from triage.api.access import Token
from triage.api.paging import Page
from triage.mail import limits
from triage.models import Attachment, Mailbox, Message

router = Router(tags=["Messages"], auth=Token(roles.READ))

_RAW_MAIL = {"message/rfc822": {"schema": {"type": "string", "format": "binary"}}}
_CHUNK = 1024 * 1024


class AttachmentOut(Schema):
    filename: str
    content_type: str
    size: int


class MessageOut(Schema):
    id: int
    conversation: int | None = Field(validation_alias="conversation_id")
    status: Message.Status
    error: str = Field(description="Why it failed, or empty.")
    ours: bool
    message_id: str
    from_name: str
    from_address: str
    reply_to: str
    to: list[str]
    cc: list[str]
    subject: str
    date: datetime
    received_at: datetime
    machine: str | None = Field(description="bounce, auto_reply, receipt, list or notification")
    text: str = Field(description="The sender's new text, without quoted history.")
    attachments: list[AttachmentOut]

    @staticmethod
    def resolve_machine(message: Message) -> str | None:
        return message.machine or None


class Refused(Schema):
    detail: str
    id: int = Field(description="The message, which is listed as failed.")


@router.post(
    "",
    auth=Token(roles.DECIDE),
    response={200: MessageOut, 201: MessageOut, 413: Refused, 422: Refused},
    openapi_extra={"requestBody": {"required": True, "content": _RAW_MAIL}},
)
def receive_message(request: HttpRequest, mailbox: str = "", history: bool = False) -> Status[object]:
    """The body is one mail as raw MIME. 201: it is new. 200: it was stored before."""
    target = _mailbox(mailbox) if mailbox else None
    raw = _body(request)
    message, is_new = intake.receive(raw, source="API", mailbox=target, history=history)
    if message.error and not message.runs.exists():
        return Status(
            413 if len(raw) > limits.MAX_BYTES else 422, {"detail": message.error, "id": message.pk}
        )
    return Status(201 if is_new else 200, _messages().get(pk=message.pk))


@router.get("", response=list[MessageOut])
@paginate(Page)
def list_messages(
    request: HttpRequest,
    status: Message.Status | None = None,
    conversation: int | None = None,
    since: AwareDatetime | None = None,
) -> QuerySet[Message]:
    """Newest first. `since` is compared with the time at which Mailroom received the mail."""
    filters = {"status": status, "conversation": conversation, "received_at__gte": since}
    return _messages().filter(**{name: value for name, value in filters.items() if value is not None})


@router.get("/{int:id}", response=MessageOut)
def get_message(request: HttpRequest, id: int) -> Message:
    return get_object_or_404(_messages(), pk=id)


def _messages() -> QuerySet[Message]:
    files = Prefetch("attachments", Attachment.objects.filter(inline=False).defer("content").order_by("pk"))
    return (
        Message.objects.defer("full_text", "html", "calendar", "search")
        .prefetch_related(files)
        .order_by("-pk")
    )


def _mailbox(address: str) -> Mailbox:
    mailbox = Mailbox.objects.filter(address__iexact=storable(address)).first()
    if mailbox is None:
        raise HttpError(400, f"There is no mailbox with the address {storable(address)}.")
    return mailbox


def _body(request: HttpRequest) -> bytes:
    """Read as a stream, because `request.body` stops at Django's limit for forms."""
    if request.content_type == "multipart/form-data":
        raise HttpError(415, "Send the mail itself as the request's body, not as a form field.")
    body = bytearray()
    while len(body) <= limits.MAX_BYTES and (chunk := request.read(_CHUNK)):
        body += chunk
    if not body:
        raise HttpError(400, "The body is empty. Send the raw mail, with a Content-Length header.")
    if len(body) < min(int(request.META.get("CONTENT_LENGTH") or 0), limits.MAX_BYTES):
        raise HttpError(400, "The body ended before its Content-Length. Send the mail again.")
    return bytes(body)
