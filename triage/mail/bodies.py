"""Sorts a mail's parts into its text, its HTML, its calendar object and its files."""

import html
import re
from dataclasses import dataclass, field

from triage.mail import attachments, charsets, html_text, limits, smime, tnef
from triage.mail.attachments import File
from triage.mail.mime import Part, Splitter

_CALENDARS = ("text/calendar", "application/ics", "text/x-vcalendar")
_TEXTS = ("text/plain", "text/html", "text/enriched", "text/richtext", "text/markdown")
# For programs only: a Mac's resource fork, other renderings of the text, the fields of a report.
_PLUMBING = (
    *smime.SIGNATURES, "application/applefile", "application/pgp-encrypted", "text/x-amp-html",
    "text/watch-html", "message/delivery-status", "message/global-delivery-status",
    "message/disposition-notification",
)  # fmt: skip
_PICTURE_MARK = re.compile(r"\[cid:[^\]\s]{1,300}\]|\ufffc")
_HTML_DOCUMENT = re.compile(r"\s*<(?:!doctype html|html|body)[\s>]", re.I)
_META_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset=["']?([\w-]{1,40})""", re.I)
_STUB_LENGTH = 300


@dataclass
class Body:
    text: str = ""
    html: str = ""
    calendar: str = ""
    files: list[File] = field(default_factory=list)


def read(root: Part, splitter: Splitter) -> Body:
    body = _Collector(splitter, root.headers.charset).collect(root, 0)
    body.text, body.html = tidy(body.text), body.html[: limits.MAX_HTML]
    body.files = attachments.mark_ornaments(body.files, body.html)
    return body


def tidy(text: str) -> str:
    text = _PICTURE_MARK.sub("", text[: limits.MAX_TEXT]).replace("\xa0", " ")
    text = re.sub(r"\x1b\[[\d;]{0,20}m|[\x01-\x08\x0b-\x1f\x7f]", "", text)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip()


class _Collector:
    def __init__(self, splitter: Splitter, charset: str) -> None:
        self._splitter = splitter
        self._charset = charset
        self._has_text = False
        self._html_left = limits.MAX_HTML
        self._text_left = 2 * limits.MAX_TEXT

    def collect(self, part: Part, depth: int) -> Body:
        part.headers.charset = self._charset
        if part.children:
            bodies = [self.collect(child, depth + 1) for child in part.children]
            return _best_of(bodies) if part.content_type == "multipart/alternative" else _all_of(bodies)
        if part.content_type in _PLUMBING and not part.filename.lower().endswith(".pdf"):
            return Body()
        if part.content_type in _TEXTS and not _is_file(part, depth, follows_text=self._has_text):
            self._has_text = True
            return self._text(part)
        return self._unwrapped(part, depth) or _file(part)

    def _text(self, part: Part) -> Body:
        if part.content_type == "text/html":
            meta = _META_CHARSET.search(part.content, 0, 4000)
            label = part.parameters.get("charset") or (meta[1].decode() if meta else "")
            # Pictures written into the HTML can weigh megabytes, ahead of the words.
            content = re.sub(rb";base64,[\w+/=\r\n]{100000,}+", b";base64,", part.content)
            return self._html(charsets.decode(content[: self._html_left], label))
        text = part.text(self._text_left)
        self._text_left -= len(text)
        if _HTML_DOCUMENT.match(text):
            return self._html(text)
        if part.content_type in ("text/enriched", "text/richtext"):
            text = re.sub(r"<param>[^<]*</param>|<(<)|</?[\w-]{1,60}>", r"\1", text)
        if part.parameters.get("format", "").lower() == "flowed":
            text = _unflowed(text, delete_space=part.parameters.get("delsp", "").lower() == "yes")
        return Body(text=text)

    def _html(self, source: str) -> Body:
        source = source[: self._html_left]
        self._html_left = max(self._html_left - len(source), 0)
        return Body(text=html_text.to_text(source), html=source)

    def _unwrapped(self, part: Part, depth: int) -> Body | None:
        name = part.filename.lower()
        if name == "smime.p7s":
            return Body()
        if part.content_type in smime.WRAPPERS or name == "smime.p7m":
            # Any other name is a signed document, which the sender attached as a file.
            inner = smime.signed_content(part.content) if name in ("", "smime.p7m") else None
            return self.collect(self._splitter.split(inner, depth + 1), depth + 1) if inner else None
        if not part.content.startswith(tnef.SIGNATURE):
            return None
        packed = tnef.unpack(part.content)
        body = self._html(packed.html) if packed.html else Body(text=packed.text)
        for file in packed.files:
            self._splitter.count(depth + 1)
            body.files.append(attachments.from_bytes(file.name, file.content))
        return body


def _is_file(part: Part, depth: int, *, follows_text: bool) -> bool:
    disposition = part.headers.keyword("content-disposition")
    if part.content.startswith((b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"PK\x03\x04")):
        return True
    # Exchange turns the text that follows a picture into ATT00001.txt.
    if re.fullmatch(r"ATT\d{5}\.(?:txt|html?)", part.filename):
        return False
    if disposition == "attachment":
        return bool(part.filename) or depth > 0
    return bool(part.filename) and follows_text


def _file(part: Part) -> Body:
    is_calendar = part.content_type in _CALENDARS or part.filename.lower().endswith(".ics")
    body = Body(calendar=part.text() if is_calendar else "")
    if part.filename or (part.content.strip() and not is_calendar):
        body.files.append(attachments.from_part(part))
    return body


def _all_of(bodies: list[Body]) -> Body:
    written: dict[str, Body] = {}  # by its words, because winmail.dat repeats the text
    for body in bodies:
        if body.text.strip() or body.html:
            written.setdefault("".join(body.text.split()), body)
    combined = _files_of(bodies)
    combined.text = "\n\n".join(body.text for body in written.values())
    if any(body.html for body in written.values()):
        combined.html = "\n".join(b.html or f"<pre>{html.escape(b.text)}</pre>" for b in written.values())
    return combined


def _best_of(alternatives: list[Body]) -> Body:
    plain = next((body.text for body in alternatives if not body.html and tidy(body.text)), "")
    rich = next((body for body in reversed(alternatives) if body.html), Body())
    best = _files_of(alternatives)
    best.text, best.html = rich.text if _is_stub(plain, rich.text) else plain, rich.html
    return best


def _is_stub(plain: str, rich: str) -> bool:
    """Empty, or only a note such as "this message needs an HTML viewer"."""
    if not re.search(r"\w", plain):
        return bool(rich.strip())
    if len(plain) > _STUB_LENGTH:
        return False
    words, rich_words = (set(re.findall(r"\w+", text.lower())) for text in (plain, rich))
    return (
        bool(rich_words)
        and len(words & rich_words) < len(words) / 2
        and (bool(words & {"html", "mime"}) or len(rich_words) > 2 * len(words))
    )


def _files_of(bodies: list[Body]) -> Body:
    return Body(
        calendar=next((body.calendar for body in bodies if body.calendar), ""),
        files=[file for body in bodies for file in body.files],
    )


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            paragraphs.append([">" * depth + " " if depth else ""])
        flows = content.endswith(" ") and content != "-- "
        paragraphs[-1].append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "\n".join(map("".join, paragraphs))
