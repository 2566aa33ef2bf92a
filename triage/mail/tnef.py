"""Unpacks winmail.dat (MS-OXTNEF), in which Outlook hides a mail's files and sometimes its text.

The one maintained Python library for it is under the LGPL.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import compressed_rtf
from striprtf.striprtf import rtf_to_text

from knowledge.text import storable
from triage.mail import charsets, limits

SIGNATURE = b"\x78\x9f\x3e\x22"

_BODY, _FILE_DATA, _FILE_TITLE = 0x800C, 0x800F, 0x8010
_FILE_START, _MAIL_PROPERTIES, _FILE_PROPERTIES, _CODE_PAGE = 0x9002, 0x9003, 0x9005, 0x9007
_PLAIN_BODY, _RTF_BODY, _HTML_BODY, _DATA, _LONG_NAME = 0x1000, 0x1009, 0x1013, 0x3701, 0x3707
_UNICODE = 0x1F
_VARIABLE_TYPES = {0x0D, 0x1E, _UNICODE, 0x102}
_FIXED_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}  # the other types take 4 bytes
_MULTIPLE = 0x1000
_MAX_RECORDS = 20 * limits.MAX_PARTS
_MAX_RTF = 200_000


@dataclass
class PackedFile:
    name: str = ""
    content: bytes = b""


@dataclass
class Packed:
    text: str = ""
    html: str = ""
    files: list[PackedFile] = field(default_factory=list)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def take(self, size: int, *, padded: bool = False) -> bytes:
        chunk = self._data[self._position : self._position + size]
        if len(chunk) < size:
            raise EOFError
        self._position += size + (-size % 4 if padded else 0)
        return chunk

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")


def unpack(data: bytes) -> Packed:
    """As much as can be read: a damaged record ends the reading and loses nothing before it."""
    packed, charset = Packed(), ""
    for attribute, value in _attributes(data):
        if attribute == _CODE_PAGE:
            charset = f"cp{int.from_bytes(value[:4], 'little')}"
        elif attribute == _BODY:
            packed.text = charsets.decode(value[: limits.MAX_TEXT], charset)
        elif attribute == _MAIL_PROPERTIES:
            _read_bodies(packed, dict(_properties(value)), charset)
        elif attribute == _FILE_START:
            packed.files.append(PackedFile())
        elif packed.files:
            _read_file(packed.files[-1], attribute, value, charset)
    packed.files = [file for file in packed.files if file.content]
    return packed


def _read_bodies(packed: Packed, properties: dict[int, bytes], charset: str) -> None:
    packed.html = charsets.decode(properties.get(_HTML_BODY, b"")[: limits.MAX_HTML], charset)
    packed.text = packed.text or charsets.decode(properties.get(_PLAIN_BODY, b"")[: limits.MAX_TEXT], charset)
    if not packed.text and not packed.html and 0 < len(properties.get(_RTF_BODY, b"")) <= _MAX_RTF:
        with suppress(Exception):  # both libraries raise bare Exceptions for damaged input
            rtf = compressed_rtf.decompress(properties[_RTF_BODY]).decode("latin-1")
            packed.text = storable(rtf_to_text(rtf[: limits.MAX_TEXT], errors="replace"))


def _read_file(file: PackedFile, attribute: int, value: bytes, charset: str) -> None:
    if attribute == _FILE_TITLE:
        file.name = file.name or charsets.decode(value[:1000], charset)
    elif attribute == _FILE_DATA:
        file.content = value
    elif attribute == _FILE_PROPERTIES:
        properties = dict(_properties(value))
        file.name = charsets.decode(properties.get(_LONG_NAME, b"")[:1000], charset) or file.name
        file.content = file.content or properties.get(_DATA, b"")


def _attributes(data: bytes) -> Iterator[tuple[int, bytes]]:
    reader = _Reader(data)
    with suppress(EOFError):
        reader.take(len(SIGNATURE) + 2)
        for _ in range(_MAX_RECORDS):
            _level, attribute, _type, size = struct.unpack("<BHHI", reader.take(9))
            yield attribute, reader.take(size)
            reader.take(2)  # the checksum


def _properties(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The MAPI properties that hold text or bytes. Unicode text comes back as UTF-8."""
    reader = _Reader(data)
    with suppress(EOFError):
        for _ in range(min(reader.number(), 500)):
            kind, name = reader.number(2), reader.number(2)
            if name >= 0x8000:  # a named property: a GUID, then a number or a string
                reader.take(16)
                reader.take(reader.number() if reader.number() else 4, padded=True)
            single = kind & ~_MULTIPLE
            count = reader.number() if kind & _MULTIPLE or single in _VARIABLE_TYPES else 1
            if single not in _VARIABLE_TYPES:
                reader.take(count * _FIXED_SIZES.get(single, 4))
                continue
            for _ in range(min(count, 500)):
                value = reader.take(reader.number(), padded=True)
                yield name, value.decode("utf-16-le", "replace").encode() if single == _UNICODE else value
