"""The word lists in each language's `classifier.toml`, as patterns for folded text."""

import re
from functools import cache

from knowledge.languages import in_every_language, words
from knowledge.text import NOT_ASCII, fold


@cache
def any_of(key: str, language: str | None = None) -> str:
    """A pattern for any entry of a list as whole words; with no language, from all of them."""
    entries = words("classifier", language)[key] if language else in_every_language("classifier", key)
    longest_first = sorted(set(entries), key=lambda entry: (-len(entry), entry))
    return rf"(?<![^\W\d])(?:{'|'.join(map(re.escape, longest_first))})(?![^\W\d])"


def says(key: str, text: str, language: str | None = None) -> bool:
    return re.search(any_of(key, language), fold_in_place(text)) is not None


def is_question(text: str) -> bool:
    return "?" in text or says("enquiries", text)


def fold_in_place(text: str) -> str:
    """Folded letter for letter, so that a match's position holds in the original."""
    if text.isascii():
        return text.lower()
    return NOT_ASCII.sub(lambda char: fold(char[0])[:1] or char[0], text.replace("’", "'")).lower()
