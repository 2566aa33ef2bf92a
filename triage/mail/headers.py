"""Header fields, read leniently.

`email.policy.default` raises on several fields that real mail has, and decodes each encoded word
alone, which garbles a letter that is cut between two of them.
"""

import binascii
import re
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from triage.mail import charsets, dates, limits

_ENCODED_WORD = re.compile(r"=\?([\w.:*-]{1,40})\?([bq])\?([^?]*)\?=", re.I)
_PARAMETER = re.compile(
    rb"""[;\s]([\w-]{1,40})(?:\*(\d{1,3}))?(\*?)\s{0,9}=\s{0,9}(?:"((?:\\.|[^"\\])*+)"?|([^;]*))"""
)
_ADDRESS_TOKEN = re.compile(
    r"""=\?[\w.:*-]{1,40}\?[bqBQ]\?[^?]*\?=|"(?:\\.|[^"\\]){0,300}+"|\([^()]*\)|<[^<>]*>|.""", re.S
)
_ADDRESS = re.compile(
    r"""(?:"[^"@]{1,64}"|(?<![\w.+-])[\w!#$%&*+/=?^`{|}~-][\w!#$%&'*+/=?^`{|}~.-]{0,127}+)"""
    r"@(?:\w[\w.-]{0,180}(?<![.-])|\[[\w.:]{1,50}\])"
)
_MAX_ID = 900


class Address(NamedTuple):
    name: str = ""
    address: str = ""

    @property
    def local(self) -> str:
        return self.address.rpartition("@")[0]

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


@dataclass
class Headers:
    fields: dict[str, list[bytes]]  # by lower-case name, unfolded
    charset: str = ""  # the body's, which raw 8-bit headers usually share

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def raw(self, name: str) -> bytes:
        return next(filter(None, self.fields.get(name, ())), b"")

    def plain(self, name: str) -> str:
        return charsets.decode(self.raw(name), self.charset)

    def text(self, name: str) -> str:
        return decode_words(self.plain(name))

    def keyword(self, name: str) -> str:
        """The value without parameters or comments, such as `text/plain` or `auto-replied`."""
        return re.split(r"[;\s(,]", self.plain(name).lower(), maxsplit=1)[0].strip("\"'")

    def parameters(self, name: str) -> dict[str, str]:
        pieces: dict[str, dict[int, bytes]] = {}
        labels: dict[str, str] = {}
        for key_bytes, index, extended, quoted, bare in _PARAMETER.findall(self.raw(name)):
            key = key_bytes.decode().lower()
            value = re.sub(rb'\\(["\\])', rb"\1", quoted) or bare.strip()
            if extended:
                if not int(index or 0) and value.count(b"'") >= 2:
                    label, _language, value = value.split(b"'", 2)
                    labels[key] = label.decode("latin-1")
                pieces.setdefault(key, {})[int(index or 0)] = unquote_to_bytes(value)
            else:
                pieces.setdefault(key, {}).setdefault(int(index or 0), value)
        # Joined as bytes, because a continuation may begin in the middle of a letter.
        return {
            key: charsets.decode(b"".join(parts[n] for n in sorted(parts)), labels.get(key, self.charset))
            for key, parts in pieces.items()
        }

    def addresses(self, name: str) -> list[Address]:
        joined = b",".join(self.fields.get(name, []))[: limits.MAX_FIELD]
        return parse_addresses(charsets.decode(joined, self.charset))

    def address(self, *names: str) -> Address:
        """The first address in the first of these fields that holds one."""
        return next((address for name in names for address in self.addresses(name)), Address())

    def message_ids(self, name: str) -> list[str]:
        value = self.text(name)
        found = re.findall(r"<([^<>]+)>", value)
        if not found:
            words = re.sub(r"\([^()]*\)|[<>,]", " ", value).split()
            found = words if len(words) == 1 else [word for word in words if "@" in word]
        compact = ("".join(text.split()) for text in found)
        return [f"<{text}>" for text in compact if 0 < len(text.encode()) <= _MAX_ID]

    def date(self) -> datetime | None:
        """When the mail was sent or, failing that, when the last server received it."""
        return dates.parse(self.plain("date")) or dates.parse(self.plain("received").rpartition(";")[2])


def decode_words(value: str) -> str:
    """Decode RFC 2047 words, and give one line with no control characters."""
    chunks: list[tuple[str | None, bytes]] = []  # a charset and bytes in it, or None and literal text
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        between = value[position : word.start()]
        if between.strip() or not chunks:
            chunks.append((None, between.encode()))
        payload = word[3].encode()
        content = decode_base64(payload) if word[2] in "bB" else binascii.a2b_qp(payload, header=True)
        chunks.append((word[1].lower().partition("*")[0], content))
        position = word.end()
    chunks.append((None, value[position:].encode()))
    text = "".join(
        charsets.decode(b"".join(content for _, content in run), label or "")
        for label, run in groupby(chunks, key=lambda chunk: chunk[0])
    )
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text).strip()


def decode_base64(payload: bytes) -> bytes:
    """Whatever can be saved from base64 that is cut short, unpadded or padded in the middle."""
    pieces = (payload.translate(None, _NOT_BASE64)).split(b"=", 10_000)
    whole = (piece[:-1] if len(piece) % 4 == 1 else piece for piece in (p.replace(b"=", b"") for p in pieces))
    return b"".join(binascii.a2b_base64(piece + b"==") for piece in whole if piece)


_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))


def parse_addresses(value: str) -> list[Address]:
    """`email.utils.getaddresses` gives nothing at all for `Silva, Ana <ana@example.org>` and its like."""
    found: list[Address] = []
    tokens: list[str] = []
    has_address = False
    for token in [*_ADDRESS_TOKEN.findall(value), ","]:
        if token in ",;" and has_address:
            found.append(_mailbox(tokens))
            tokens, has_address = [], False
        elif token == ";" or (token == ":" and not has_address and value.rstrip().endswith(";")):
            tokens = []  # a group's name
        else:
            tokens.append(token)
            has_address = has_address or token == "@" or (token[0] == "<" and "@" in token)
    # Some senders encode or quote the whole field, address and all.
    return [address for address in found if address.address] or _mailbox_in_name(decode_words(value))


def _mailbox(tokens: list[str]) -> Address:
    bracketed = [token for token in tokens if token[0] == "<" and "@" in token]
    if bracketed:
        spelled, name = bracketed[-1].replace(" ", ""), "".join(t for t in tokens if t not in bracketed[-1:])
    else:
        spelled = "".join(token for token in tokens if token[0] != "(")
        name = " ".join(token[1:-1] for token in tokens if token[0] == "(")
    matches = _ADDRESS.findall(spelled)
    if not matches:
        return Address()
    name = name or (spelled.replace(matches[-1], "").replace("mailto:", "") if not bracketed else "")
    return Address(_display_name(name), matches[-1].lower()[:320])


def _mailbox_in_name(text: str) -> list[Address]:
    match = _ADDRESS.search(text)
    return [Address(_display_name(text[: match.start()]), match[0].lower()[:320])] if match else []


def _display_name(text: str) -> str:
    unquoted = re.sub(r'\\(.)|"', lambda match: match[1] or "", text)
    name = " ".join(decode_words(unquoted).split()).strip(" ,<>[]")
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] and name[0] in "'\"" else name


def addresses_in(text: str) -> list[str]:
    return [address.lower()[:320] for address in _ADDRESS.findall(text)]
