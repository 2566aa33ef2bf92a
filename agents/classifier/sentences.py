"""Cuts a mail into the pieces that are classified: sentences, list items and joined requests."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from agents.classifier.vocabulary import any_of, fold_in_place
from knowledge.languages import CODES, in_every_language

CHARACTERS_READ = 20_000
LONGEST_SENTENCE = 400
WRAPPED_LINE = 55  # a shorter line was ended by its writer, not by their mail program
OPENING, CLOSING = 24, 8  # how many sentences are read at each end of a long mail

_STOP = re.compile(r"(?<=[.!?…])[\"”')]?\s+|(?<=\?)(?=[^\W\d_]{2,}(?:\s|$)|¿)")
_LIST_ITEM = re.compile(r"[-*•–]|\d+\s?[.)x×]\s")
_REPLY = re.compile(r"\s*res?\s?:", re.IGNORECASE)
_REPLY_PREFIX = re.compile(r"^(?:\s*(?:res?|fwd?|enc|rv)\s?:)+\s*", re.IGNORECASE)


def split(text: str) -> list[str]:
    """Every piece that has a letter or a digit, in order."""
    pieces = [
        clause
        for paragraph in _unwrapped(_visible(text))
        for sentence in _sentences(paragraph)
        for part in _shortened(sentence)
        for clause in clauses(part)
    ]
    return [piece for piece in pieces if any(char.isalnum() for char in piece)]


def ends_of(pieces: list[str]) -> list[str]:
    """What is read of a long mail. People ask at the start or at the end."""
    if len(pieces) <= OPENING + CLOSING:
        return pieces
    asked = [piece for piece in pieces[OPENING:-CLOSING] if piece.endswith("?")]
    return [*pieces[:OPENING], *asked[:CLOSING], *pieces[-CLOSING:]]


def topic(subject: str) -> str:
    """The subject without "Re:" and its like."""
    return " ".join(_REPLY_PREFIX.sub("", _visible(subject[:LONGEST_SENTENCE])).split())


def own_topic(subject: str) -> str:
    """A reply's subject is about an earlier mail, so it has none."""
    return "" if _REPLY.match(subject) else topic(subject)


def clauses(sentence: str) -> list[str]:
    """Separates "how much is it and when do you open?" into its two requests."""
    folded, parts, start = fold_in_place(sentence), [], 0
    for joint in _joints().finditer(folded):
        before, after = sentence[start : joint.start()], sentence[joint.end() :]
        # Folding makes the Portuguese "é" (is) look like "e" (and).
        if len(before.split()) >= 3 and len(after.split()) >= 2 and sentence[joint.start(1)].isascii():
            parts.append(before.rstrip(",; "))
            start = joint.end()
    return [*parts, sentence[start:]]


@cache
def _joints() -> re.Pattern[str]:
    joiners = "|".join(f"{any_of('joiners', code)},? (?=¿?{any_of('openers', code)})" for code in CODES)
    return re.compile(f" ¿?({joiners})")


def _visible(text: str) -> str:
    if len(text) > CHARACTERS_READ:
        text = f"{text[: CHARACTERS_READ // 2]}\n\n{text[-CHARACTERS_READ // 2 :]}"
    return re.sub("[\u00ad\u034f\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", text))


def _unwrapped(text: str) -> list[str]:
    paragraphs: list[str] = []
    previous = ""
    for line in (" ".join(line.split()) for line in text.splitlines()):
        if line and len(previous) >= WRAPPED_LINE and _continues(previous, line):
            paragraphs[-1] += f" {line}"
        elif line:
            paragraphs.append(line)
        previous = line
    return paragraphs


def _continues(previous: str, line: str) -> bool:
    if _LIST_ITEM.match(line) or previous.endswith(":"):
        return False
    return line[0].islower() or (len(previous) <= 80 and not _LIST_ITEM.match(previous))


def _sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(paragraph):
        sentence = paragraph[start : stop.end()].strip()
        if not _ends_in_abbreviation(sentence):
            yield sentence
            start = stop.end()
    yield paragraph[start:]


def _ends_in_abbreviation(sentence: str) -> bool:
    if not sentence.endswith("."):
        return False
    last = fold_in_place(sentence.rpartition(" ")[2][:-1])
    is_list_number = last.isdigit() and len(sentence) <= 3
    return is_list_number or last in _abbreviations()


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(in_every_language("classifier", "abbreviations"))


def _shortened(sentence: str) -> Iterator[str]:
    """Someone who uses no full stops is cut at a comma, or failing that at a space."""
    while len(sentence) > LONGEST_SENTENCE:
        cuts = (sentence.rfind(mark, LONGEST_SENTENCE // 3, LONGEST_SENTENCE) + 1 for mark in (", ", " "))
        cut = next((cut for cut in cuts if cut), LONGEST_SENTENCE)
        yield sentence[:cut].strip()
        sentence = sentence[cut:].strip()
    yield sentence
