"""Small text helpers that every package needs."""

import re
import unicodedata

NOT_ASCII = re.compile(r"[^\0-\x7f]")


def storable(text: str) -> str:
    """Postgres and the checkpointer refuse NULs and lone surrogates."""
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def as_utf8(content: bytes) -> str | None:
    """To try before guessing an encoding: the guess takes English with a euro sign for Windows-1252."""
    try:
        # UTF-16 can pass for UTF-8, but is full of NULs.
        return None if b"\0" in content else content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def fold(text: str) -> str:
    """Lower case without accents, for comparing words as people type them."""
    if text.isascii():
        return text.lower()
    return NOT_ASCII.sub(_unless_accent, unicodedata.normalize("NFKD", text.casefold()))


def _unless_accent(char: re.Match[str]) -> str:
    return "" if unicodedata.combining(char[0]) else char[0]
