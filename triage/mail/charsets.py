"""Bytes to text. A mail's charset label is a hint: the bytes themselves have the last word."""

import codecs
import re
from contextlib import suppress

import charset_normalizer

from knowledge.text import storable

# Senders name the old standard and write its larger successor, or use a name that Python lacks.
_MEANT = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso-8859-8-i": "cp1255",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "sjis": "cp932",
    "windows-31j": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
    "tis-620": "cp874",
    "windows-874": "cp874",
}
_SAYS_NOTHING = {"ascii", "charmap", "idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
_SEVEN_BIT = ("iso2022", "utf-7", "hz")
_NOT_LATIN = [
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1255",
    "cp1256",
    "gb18030",
    "cp950",
    "cp932",
    "euc_jp",
    "cp949",
]
_SAMPLE = 20_000
# surrogateescape keeps each byte that is not UTF-8 as one of these code points.
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0x100)}


def decode(content: bytes, label: str = "") -> str:
    """Text that Postgres can store, with Unix line ends."""
    text = storable(_decode(content, _codec(label))).replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def wide_codec(content: bytes) -> str:
    """The codec of UTF-16 or UTF-32 text, known by its byte order mark or its NULs; otherwise ""."""
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if re.match(rb"(?:[^\0]\0){6}", content):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){6}", content) else ""


def _codec(label: str) -> str:
    name = label.strip("\"' ").lower().removeprefix("3d").removeprefix("x-")
    try:
        name = _MEANT.get(name) or codecs.lookup(name).name
        b"a".decode(name, "ignore")  # refuses base64, zlib and the other codecs that are not charsets
    except (LookupError, ValueError):
        return ""
    return "" if name in _SAYS_NOTHING else _MEANT.get(name, name)


def _decode(content: bytes, codec: str) -> str:
    if wide := wide_codec(content):
        return content.decode(wide, "replace")
    if codec.startswith(("utf-16", "utf-32")) and not content.isascii():
        with suppress(UnicodeError):
            return content.decode(codec)
    if content.isascii() and (codec.startswith(_SEVEN_BIT) or b"\x1b$B" in content):
        return content.decode(codec if codec.startswith(_SEVEN_BIT) else "iso2022_jp_ext", "replace")
    # Text in another charset is almost never valid UTF-8 by chance.
    with suppress(UnicodeError):
        return content.decode()
    if codec and not codec.startswith(("utf", *_SEVEN_BIT)):
        return content.decode(codec, "replace")
    return _guess(content)


def _guess(content: bytes) -> str:
    sample = content[:_SAMPLE]
    high = sum(map(len, re.findall(rb"[\x80-\xff]+", sample)))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample)))
    stray = len(re.findall("[\udc80-\udcff]", sample.decode(errors="surrogateescape")))
    # Western text has its accents one or two at a time, and detectors mistake it for its neighbours.
    if in_runs > high / 2 and stray > high / 3:
        match = charset_normalizer.from_bytes(sample, cp_isolation=_NOT_LATIN).best()
        if match:
            return content.decode(match.encoding, "replace")
    return content.decode(errors="surrogateescape").translate(_STRAY_BYTES)
