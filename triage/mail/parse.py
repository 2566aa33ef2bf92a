"""Turns a mail's bytes into one normalised object. Nothing else in Mailroom reads MIME."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from triage.mail import bodies, bounces, html_text, limits, machines, mime, quotes, saved, senders, subjects
from triage.mail.attachments import File
from triage.mail.bounces import Bounce
from triage.mail.headers import Address, Headers
from triage.mail.limits import UnreadableMailError
from triage.mail.machines import Machine

_MAX_REFERENCES = 50
_MAX_SUBJECT = 2000


@dataclass(frozen=True)
class ParsedMail:
    message_id: str = ""  # ids keep their angle brackets
    in_reply_to: str = ""
    references: list[str] = field(default_factory=list)
    from_name: str = ""
    from_address: str = ""
    reply_to: str = ""  # where a reply must go
    correspondent: Address = field(default_factory=Address)  # the person, behind any form or group
    to: list[str] = field(default_factory=list)
    cc: list[str] = field(default_factory=list)
    subject: str = ""
    date: datetime | None = None  # with the sender's own offset
    text: str = ""  # the sender's new text
    full_text: str = ""
    html: str = ""
    calendar: str = ""
    files: list[File] = field(default_factory=list)
    machine: Machine | None = None
    bounce: Bounce | None = None
    fingerprint: str = ""  # equal for two copies of one mail, whatever route or file each took

    @property
    def attachments(self) -> list[File]:
        return [file for file in self.files if not file.inline]


def parse(raw: bytes, own_addresses: Collection[str] = ()) -> ParsedMail:
    """Raises `UnreadableMailError`, and nothing else, for bytes that are no mail or are past a limit."""
    if len(raw) > limits.MAX_BYTES:
        raise UnreadableMailError(limits.TOO_LARGE)
    saved.require_mail(raw)
    splitter = mime.Splitter()
    root = splitter.split(saved.as_sent(raw))
    root.headers.charset = next(filter(None, (part.parameters.get("charset") for part in root.walk())), "")
    return _assemble(root, bodies.read(root, splitter), own_addresses)


def parse_headers(raw: bytes, own_addresses: Collection[str] = ()) -> ParsedMail:
    """The sender and subject of a mail that `parse` refuses, so that it can be listed. Never raises."""
    return _assemble(
        mime.Part(saved.headers_of(raw), memoryview(b""), "text/plain"), bodies.Body(), own_addresses
    )


def _assemble(root: mime.Part, body: bodies.Body, own_addresses: Collection[str]) -> ParsedMail:
    headers = root.headers
    subject = headers.text("subject")[:_MAX_SUBJECT]
    sender = senders.identify(headers, subject, body.text, own_addresses)
    machine = machines.detect(root, subject, body.text, sender)
    references = headers.message_ids("references")
    # Old clients name the parent's author in brackets too, before or after the id.
    parents = headers.message_ids("in-reply-to")
    parent = next((id_ for id_ in parents if id_ in references[-1:]), parents[0] if parents else "")
    to, cc = ([entry.address for entry in headers.addresses(name)] for name in ("to", "cc"))
    message_id = next(iter(headers.message_ids("message-id")), "")
    context = quotes.Context(
        is_reply=bool(parent or references) or subjects.is_reply(subject) or not subject,
        is_forward=subjects.is_forward(subject),
        recipients=[*to, *cc],
    )
    return ParsedMail(
        message_id=message_id,
        in_reply_to=parent or next(reversed(references), ""),
        references=references[:1] + references[1:][1 - _MAX_REFERENCES :],
        from_name=sender.author.name,
        from_address=sender.author.address,
        reply_to=sender.reply_to.address,
        correspondent=sender.reply_to if sender.relayed else sender.author,
        to=to,
        cc=cc,
        subject=subject,
        date=headers.date(),
        text=body.text if machine == "bounce" else _new_text(body, context),
        full_text=body.text,
        html=body.html,
        calendar=body.calendar,
        files=body.files,
        machine=machine,
        bounce=bounces.read(root, subject, body.text) if machine == "bounce" else None,
        fingerprint=_fingerprint(headers, [message_id, sender.author.address, sender.reply_to.address], body),
    )


def _new_text(body: bodies.Body, context: quotes.Context) -> str:
    text = quotes.new_text(body.text, context)
    if text == body.text and body.html and context.is_reply and not context.is_forward:
        # Some clients mark the history in the HTML alone.
        whole = bodies.tidy(html_text.to_text(body.html))
        if (trimmed := quotes.new_text(whole, context)) and trimmed != whole:
            return trimmed
    return text


def _fingerprint(headers: Headers, identity: list[str], body: bodies.Body) -> str:
    # Not the Received time: two copies of a mail with no Date arrive at different moments.
    date = Headers({"date": [headers.raw("date")]}).date()
    words = [" ".join(text.split()) for text in (headers.text("subject"), body.text, body.calendar)]
    digest = hashlib.sha256(json.dumps([*identity, date and date.timestamp(), *words]).encode())
    for file in body.files:
        is_text = file.content_type.startswith(("text/", "message/"))
        content = file.content.replace(b"\r", b"").strip() if is_text else file.content
        digest.update(file.filename.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()
