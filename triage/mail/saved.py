"""Undoes what saving a mail to a file does to it, and says so when a file is no mail at all."""

import codecs
import re

from django.utils.translation import gettext_noop

from triage.mail import charsets, mime
from triage.mail.headers import Headers
from triage.mail.limits import UnreadableMailError

_MAIL_FIELDS = (
    "from", "to", "cc", "subject", "date", "sender", "message-id",
    "received", "return-path", "content-type", "mime-version", "reply-to",
)  # fmt: skip
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "This is an Outlook .msg or another Office file, not a MIME mail. "
    "Save or download the mail as .eml.",
    b"!BDN": "This is an Outlook .pst archive. Convert it to mbox first, for instance with readpst.",
    b"PK\x03\x04": "This is a zip archive or an Office document, not a mail. Unpack an archive first.",
    b"\x1f\x8b": "This is a gzip archive, not a mail. Unpack it first.",
    b"%PDF": "This is a PDF, not a mail. Save the mail itself as .eml.",
}


def as_sent(raw: bytes) -> bytes:
    """Without a byte order mark, UTF-16, bare CRs, an mbox separator or Apple Mail's .emlx wrapping."""
    if codec := charsets.wide_codec(raw):
        raw = raw.decode(codec, "replace").encode()
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip().removesuffix(b"\x1a")
    start = raw[:4000]
    if b"\r\r\n" in start:
        raw = raw.replace(b"\r\r\n", b"\r\n")
    elif start.count(b"\r") > 2 * start.count(b"\n"):
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if length := re.match(rb"(\d{1,10}) *\r?\n", raw):
        raw = raw[length.end() : length.end() + int(length[1])]
    if re.match(rb">?From (?! *:)", raw):
        raw = raw.partition(b"\n")[2].lstrip()
    # Some servers and exports put a line or two of their own above the first field.
    if first := re.match(rb"(?:[^\r\n]{1,300}\r?\n){0,3}?(?=[A-Za-z][\w-]{0,100}[ \t]?:)", raw):
        raw = raw[first.end() :]
    return raw


def headers_of(raw: bytes) -> Headers:
    """Whatever can be read from the top of a file, however broken the rest is."""
    return mime.split_headers(memoryview(as_sent(raw[:200_000])))[0]


def looks_like_mail(start: bytes) -> bool:
    headers = headers_of(start)
    return any(name in headers for name in _MAIL_FIELDS)


def require_mail(raw: bytes) -> None:
    for signature, reason in _OTHER_FILES.items():
        if raw.startswith(signature):
            raise UnreadableMailError(reason)
    if not raw.strip():
        raise UnreadableMailError(gettext_noop("The mail is empty."))
    if not looks_like_mail(raw):
        raise UnreadableMailError(
            gettext_noop("This is not a mail: it does not start with headers such as From or Subject.")
        )
