"""Turns a letter into the bytes of a mail.

Headers are encoded here and stored raw. Left to itself, the standard library decodes encoded words in
a subject (line breaks and all) and encodes a long Message-ID, which no mail program then threads.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, quote

import idna
from django.utils.html import urlize
from django.utils.translation import gettext as _

from agents.state import Invitation
from config.errors import MailroomError

_ATOMS = r"[\w!#$%&'*+/=?^`{|}~.-]{1,64}"
_ADDRESS = re.compile(rf'({_ATOMS}|"[ !#-;=?-\[\]-~]{{1,62}}")@([\w-]{{1,63}}(?:\.[\w-]{{1,63}})*)')
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
# A message/* or multipart/* part may not be base64, which is what keeps a file's bytes intact.
_FILE_TYPE = re.compile(r"(?!message/|multipart/)([a-z0-9.+-]{1,60})/([a-z0-9.+-]{1,120})")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
MOST_REFERENCES = 20


@dataclass(frozen=True)
class Sender:
    name: str
    address: str
    signature: str = ""


@dataclass(frozen=True)
class File:
    name: str
    content_type: str
    content: bytes


@dataclass(frozen=True, kw_only=True)
class Letter:
    sender: Sender
    to: Sequence[str]
    cc: Sequence[str] = ()
    subject: str
    body: str
    message_id: str
    date: datetime
    in_reply_to: str = ""
    references: Sequence[str] = ()
    invitation: Invitation | None = None
    files: Sequence[File] = field(default=(), repr=False)
    auto_submitted: str = ""


def wire_address(address: str) -> str:
    """The address as servers take it, with an accented domain in its ASCII form."""
    if len(address) <= 254 and (match := _ADDRESS.fullmatch(address)):
        local, domain = match.groups()
        with suppress(idna.IDNAError):
            return f"{local}@{domain if domain.isascii() else idna.encode(domain, uts46=True).decode()}"
    raise MailroomError(_("“%(text)s” is not an e-mail address.") % {"text": one_line(address)})


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def compose(letter: Letter) -> bytes:
    headers = _headers(letter)
    accented_address = not all(value.isascii() for value in headers.values())
    rules = policy.SMTP.clone(cte_type="7bit", refold_source="none", utf8=accented_address)
    mail = EmailMessage(rules)
    _add_content(mail, letter)
    for name, value in headers.items():
        mail.set_raw(name, value)
    return mail.as_bytes()


def _headers(letter: Letter) -> dict[str, str]:
    headers = {
        "From": _named(letter.sender),
        "To": ",\n ".join(map(wire_address, letter.to)),
        "Cc": ",\n ".join(map(wire_address, letter.cc)),
        "Subject": _encoded(one_line(letter.subject), "Subject"),
        "Date": format_datetime(letter.date),
        "Message-ID": letter.message_id,
        "In-Reply-To": letter.in_reply_to if _MESSAGE_ID.fullmatch(letter.in_reply_to) else "",
        "References": "\n ".join(_thread(letter)),
        "Auto-Submitted": letter.auto_submitted,
        # Exchange ignores Auto-Submitted.
        "X-Auto-Response-Suppress": "OOF, AutoReply" if letter.auto_submitted else "",
    }
    return {name: value for name, value in headers.items() if value}


def _thread(letter: Letter) -> list[str]:
    earlier = [each for each in dict.fromkeys(letter.references) if each != letter.in_reply_to]
    ids = [each for each in (*earlier, letter.in_reply_to) if _MESSAGE_ID.fullmatch(each)]
    # The first names the thread and the last ones place the reply in it.
    return ids[:1] + ids[1:][1 - MOST_REFERENCES :]


def _is_plain(text: str) -> bool:
    return text.isascii() and "=?" not in text and all(len(word) < 70 for word in text.split())


def _encoded(text: str, header: str) -> str:
    return Header(text, "us-ascii" if _is_plain(text) else "utf-8", header_name=header).encode(splitchars=" ")


def _named(sender: Sender) -> str:
    name, address = one_line(sender.name), wire_address(sender.address)
    if not name:
        return address
    if _is_plain(name):
        return f'"{quote(name)}" <{address}>'
    return f"{Header(name, 'utf-8').encode(maxlinelen=900)} <{address}>"


def _add_content(mail: EmailMessage, letter: Letter) -> None:
    text = letter.body.strip()
    if signature := letter.sender.signature.strip():
        text += f"\n\n-- \n{signature}"
    mail.set_content(text, cte="quoted-printable")
    mail.add_alternative(_html(text), subtype="html", cte="quoted-printable")
    if invitation := letter.invitation:
        # Mail programs show Accept and Decline for the alternative; the file is for those that do not.
        ics, method = invitation["ics"].encode(), invitation["method"]
        mail.add_alternative(ics, "text", "calendar", params={"charset": "utf-8", "method": method})
        mail.add_attachment(ics, "application", "ics", filename="invite.ics")
    for file in letter.files:
        kind = _FILE_TYPE.fullmatch(file.content_type.lower())
        maintype, subtype = kind.groups() if kind else ("application", "octet-stream")
        name = one_line(file.name).replace("=?", "=_") or "attachment"
        mail.add_attachment(file.content, maintype, subtype, filename=name)


def _html(text: str) -> str:
    # Outlook ignores `white-space`, so breaks and indentation are spelled out.
    lines = (re.sub(r"^ | (?= )", "&nbsp;", urlize(line, autoescape=True)) for line in text.splitlines())
    return '<!doctype html>\n<html><body><div dir="auto">\n' + "<br>\n".join(lines) + "\n</div></body></html>"


def reply_subject(subject: str) -> str:
    line = one_line(subject)
    return line if line.lower().startswith("re:") else f"Re: {line}".strip()
