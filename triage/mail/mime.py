"""Splits a mail into its tree of parts.

The standard library's parser is not used: it reads every line before a limit can be checked, takes
one stray line for the end of the headers, and cannot give back an attached mail's own bytes.
"""

import binascii
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

from triage.mail import charsets, limits
from triage.mail.headers import Headers, decode_base64, decode_words
from triage.mail.limits import UnreadableMailError

_FIELD = re.compile(rb"([A-Za-z0-9][^\x00-\x20:=\x22\x7f-\xff]{0,100})[ \t]{0,9}:")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIRST_DELIMITER = re.compile(rb"^--(\S[^\r\n]{0,200})\r?\ncontent-", re.I | re.M)
_UU_LINE = 61
ATTACHED_MAIL = ("message/rfc822", "message/global")


@dataclass
class Part:
    headers: Headers
    body: memoryview  # still in its transfer encoding; a view, or each level would copy it
    content_type: str
    children: list["Part"] = field(default_factory=list)

    @cached_property
    def parameters(self) -> dict[str, str]:
        return self.headers.parameters("content-type")

    @cached_property
    def filename(self) -> str:
        name = self.headers.parameters("content-disposition").get("filename") or self.parameters.get("name")
        return decode_words(name or "")

    @cached_property
    def content(self) -> bytes:
        encoding, body = self.headers.keyword("content-transfer-encoding"), bytes(self.body)
        if encoding == "base64":
            return _from_base64(body)
        if encoding == "quoted-printable":
            return binascii.a2b_qp(re.sub(rb"=[ \t]{1,20}(?=\r?\n)", b"=", body))
        return _from_uuencode(body) if "uue" in encoding else body

    def text(self, limit: int = limits.MAX_TEXT) -> str:
        return charsets.decode(self.content[: 4 * limit], self.parameters.get("charset", ""))[:limit]

    def walk(self) -> Iterator["Part"]:
        """This part and all below it. An attached mail is one part."""
        yield self
        for child in self.children:
            yield from child.walk()


class Splitter:
    """Counts the parts of one mail, including those that signed or packed parts turn out to hold."""

    def __init__(self) -> None:
        self._parts = 0
        self._header_bytes = 0

    def count(self, depth: int) -> None:
        self._parts += depth > 0
        if self._parts > limits.MAX_PARTS:
            raise UnreadableMailError(limits.TOO_MANY_PARTS)
        if depth > limits.MAX_DEPTH:
            raise UnreadableMailError(limits.TOO_DEEP)

    def split(self, raw: bytes | memoryview, depth: int = 0, default_type: str = "text/plain") -> Part:
        self.count(depth)
        headers, body = split_headers(memoryview(raw))
        self._header_bytes += len(raw) - len(body)
        if self._header_bytes > limits.MAX_HEADER_BYTES:
            raise UnreadableMailError(limits.HEADERS_TOO_LARGE)
        declared = headers.keyword("content-type")[:200]
        part = Part(headers, body, declared if re.fullmatch(r"[\w.+-]+/[\w.+-]+", declared) else default_type)
        if part.content_type.startswith("multipart/"):
            default = "message/rfc822" if part.content_type == "multipart/digest" else "text/plain"
            part.children = [self.split(section, depth + 1, default) for section in _sections(part)]
            part.content_type = part.content_type if part.children else "text/plain"
        elif part.content_type in ATTACHED_MAIL:
            is_encoded = headers.keyword("content-transfer-encoding") == "base64"
            self.split(part.content if is_encoded else body, depth + 1)  # only to hold it to the limits
        return part


def split_headers(raw: memoryview) -> tuple[Headers, memoryview]:
    if not _FIELD.match(raw):
        blank = re.match(rb"\r?\n", raw)
        return Headers({}), raw[blank.end() if blank else 0 :]
    head = raw[: limits.MAX_HEADER_BYTES + limits.MAX_FIELD]  # enough to see that the limit is passed
    blank = _BLANK_LINE.search(head)
    lines = bytes(head[: blank.start() + 1] if blank else head).splitlines(keepends=True)
    # A stray line among the fields is a lost fold; after the last field it is the body, come early.
    end = _end_of_fields(lines)
    start = blank.end() if blank and end == len(lines) else sum(map(len, lines[:end]))
    return Headers(_fields(lines[:end])), raw[start:]


def _end_of_fields(lines: list[bytes]) -> int:
    end, strays = 0, 0
    for number, line in enumerate(lines):
        if _FIELD.match(line) or (not strays and line.startswith((b" ", b"\t"))):
            end, strays = number + 1, 0
        elif not strays and lines[number - 1].rstrip().endswith(b";") and b"=" in line:
            end = number + 1
        elif line.startswith(b"--") or (strays := strays + 1) > 10:
            break
    return end


def _fields(lines: list[bytes]) -> dict[str, list[bytes]]:
    unfolded: list[tuple[str, list[bytes]]] = []
    for line in lines:
        if match := _FIELD.match(line):
            unfolded.append((match[1].decode().lower(), [line[match.end() :].rstrip(b"\r\n")]))
        elif unfolded:
            folded = line[1:] if line.startswith((b" ", b"\t")) else line
            unfolded[-1][1].append(folded.rstrip(b"\r\n"))
    fields: dict[str, list[bytes]] = {}
    for name, pieces in unfolded:
        fields.setdefault(name, []).append(b" ".join(pieces).replace(b"\0", b"").strip()[: limits.MAX_FIELD])
    return fields


def _sections(part: Part) -> list[memoryview]:
    boundary = part.parameters.get("boundary", "").strip().encode()
    if sections := _cut(part.body, boundary):
        return sections
    # A multipart may not be encoded, and must name its boundary, but some are and some do not.
    body = memoryview(part.content) if "content-transfer-encoding" in part.headers else part.body
    first = _FIRST_DELIMITER.search(body, 0, 100_000)
    return _cut(body, first[1].strip() if first else boundary)


def _cut(body: memoryview, boundary: bytes) -> list[memoryview]:
    if not boundary:
        return []
    line = rb"--" + re.escape(boundary[:200]) + rb"(--)?[ \t]{0,200}\r?(?=\n|\Z)"
    # Not ^, because `re` finds a pattern that starts with a literal far faster.
    found = chain(filter(None, [re.match(line, body)]), re.finditer(rb"\n" + line, body))
    sections: list[memoryview] = []
    start = None
    for match in islice(found, limits.MAX_PARTS + 2):
        if start is not None:
            section = body[start : match.start()]
            sections.append(section[:-1] if section[-1:] == b"\r" else section)
        if match[1] and sections:
            return sections
        start = None if match[1] else match.end() + 1
    if len(sections) > limits.MAX_PARTS:
        raise UnreadableMailError(limits.TOO_MANY_PARTS)
    return sections if start is None else [*sections, body[start:]]


def _from_base64(body: bytes) -> bytes:
    if re.match(rb"\s{0,99}[^\n]{0,200}?\S [^\s]", body):
        return body  # words with spaces between them: a gateway decoded it and left the label
    # Mailing lists append their footer as plain text.
    footer = re.search(rb"\n(?:--|__)", body)
    return decode_base64(body[: footer.start()] if footer else body)


def _from_uuencode(body: bytes) -> bytes:
    decoded = []
    for line in islice(io.BytesIO(body.partition(b"begin ")[2]), 1, limits.MAX_BYTES // _UU_LINE):
        if line.strip() == b"end":
            break
        with suppress(binascii.Error):
            decoded.append(binascii.a2b_uu(line) if line.strip() else b"")
    return b"".join(decoded) or body
