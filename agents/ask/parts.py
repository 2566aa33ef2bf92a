"""Splits a compound question into its parts, and spots the words that route each."""

import re
from functools import cache

from knowledge import languages
from knowledge.text import fold

_SENTENCE_END = re.compile(r"(?<=[?!;])\s+|(?<=\.)(?<!^\d\.)\s+(?=[¿¡]|[^\W\d_])|\n+", re.MULTILINE)
_LIST_MARK = re.compile(r"^(?:\d[.)]|[-•])\s+(?=\D)")


def split(question: str) -> list[str]:
    """A sentence that asks nothing stays with the next one that does, or else with the last."""
    parts: list[str] = []
    lead = ""
    for sentence in filter(str.strip, _SENTENCE_END.split(question)):
        for clause in _clauses(_LIST_MARK.sub("", sentence.strip())):
            lead = f"{lead} {clause}".strip()
            if (
                "?" in clause
                or _cue("starter").search(_plain(clause))
                or re.search(r"\d\s*[*+×÷^/]\s*\d", clause)
            ):
                parts.append(lead)
                lead = ""
    return [*parts[:-1], f"{''.join(parts[-1:])} {lead}".strip()]


def has(cue: str, text: str) -> bool:
    """In any language: staff mix them, and a question of three words may not show which it is in."""
    return bool(_cue(cue).search(_plain(text)))


def without(text: str, *cues: str) -> str:
    for cue in cues:
        for found in reversed(list(_cue(cue).finditer(_plain(text)))):
            text = f"{text[: found.start()]} {text[found.end() :]}"
    return " ".join(text.split())


def trimmed(text: str) -> str:
    """Without the small words at either end."""
    words = text.split()
    telling = [index for index, word in enumerate(words) if without(word, "filler").strip("?!.,;:")]
    return " ".join(words[telling[0] : telling[-1] + 1]).strip("?!.,;:") if telling else ""


def _clauses(sentence: str) -> list[str]:
    plain, clauses, start = _plain(sentence), [], 0
    for joint in _joint().finditer(plain):
        before = plain[start : joint.start()]
        if _cue("starter").search(before) or any(map(str.isdigit, before)):
            clauses.append(sentence[start : joint.start()].strip())
            start = joint.end()
    return [*clauses, sentence[start:].strip()]


def _plain(text: str) -> str:
    """Folded letter by letter, so that a position in it is the same position in `text`."""
    return "".join(fold(char)[:1] or " " for char in text.replace("’", "'"))


def _alternatives(cue: str) -> str:
    return "|".join(languages.words("ask", code)["cues"][cue] for code in languages.CODES)


@cache
def _cue(cue: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_alternatives(cue)})\b")


@cache
def _joint() -> re.Pattern[str]:
    joiner = rf"(?:{_alternatives('joiner')}),? "
    return re.compile(
        rf"(?:, (?:{joiner}){{0,3}}| (?:{joiner}){{1,3}})(?=¿|(?:{_alternatives('starter')})\b)"
    )
