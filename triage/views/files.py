"""What strangers sent us: shown only in a sandbox, or handed over as a download."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.clickjacking import xframe_options_sameorigin

from triage.inbox import safe_html
from triage.models import Attachment, Message, OutgoingFile, RawMail
from triage.views.responses import MemberRequest, reading


@reading
@xframe_options_sameorigin
def original(request: MemberRequest, pk: int) -> HttpResponse:
    message, remote = get_object_or_404(Message, pk=pk), "images" in request.GET
    cleaned = safe_html.original(message, remote_images=remote)
    response = render(request, "inbox/original.html", {"subject": message.subject, "cleaned": cleaned})
    response["Content-Security-Policy"] = safe_html.content_policy(remote_images=remote)
    response["Referrer-Policy"] = "no-referrer"
    return response


@reading
def attachment(request: MemberRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(Attachment, pk=pk)
    return _download(file.filename, bytes(file.content))


@reading
def outgoing_file(request: MemberRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(OutgoingFile, pk=pk)
    return _download(file.filename, bytes(file.content))


@reading
def raw_mail(request: MemberRequest, pk: int) -> HttpResponse:
    return _download(f"mail-{pk}.eml", bytes(get_object_or_404(RawMail, pk=pk).content))


def _download(filename: str, content: bytes) -> HttpResponse:
    # Never the sender's content type: HTML or SVG would run with our origin.
    response = HttpResponse(content, content_type="application/octet-stream")
    name = "".join(char if char.isprintable() and char not in "/\\" else "_" for char in filename)
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response
