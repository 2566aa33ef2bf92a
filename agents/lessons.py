"""What an approved reply teaches: the approver's translation of an excerpt serves the next customer."""

import re
from difflib import SequenceMatcher

from agents.gaps import gaps_in
from agents.replies.answers import said
from agents.state import Findings
from knowledge import languages
from knowledge.documents import translations
from knowledge.languages.detection import detect
from knowledge.text import fold

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]*\w|https?://\S*[\w/]")
_WORD = re.compile(r"[^\W\d_]+")
_HOUR = re.compile(r"\b(\d{1,2})(?:[:.]00)? ?p\.?m\b", re.IGNORECASE)


def learn_from_approval(
    *, findings: Findings, language: str, drafted: str, approved: str, message_id: int | None
) -> None:
    answers = findings["researcher"]["answers"] if "researcher" in findings else []
    before, after = _paragraphs(drafted), _paragraphs(approved)
    for answer, text in zip(answers, said(answers), strict=True):
        if not answer["needs_translation"] or not answer["passage"] or not text:
            continue
        source = answer["passage"]["language"]
        fitting = [
            paragraph
            for paragraph in _in_place_of(text, before, after)
            if detect(paragraph, source) == language and _is_translation(paragraph, text, before)
        ]
        if len(fitting) == 1:
            translations.keep(text, fitting[0], language=language, message_id=message_id)


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", "\n".join(text.splitlines())) if part.strip()]


def _in_place_of(excerpt: str, before: list[str], after: list[str]) -> list[str]:
    """The paragraphs that stand where the excerpt stood."""
    if excerpt not in before:
        # A chat model wrote the draft, so only figures can tell which paragraph is the excerpt's.
        return after if _figures(excerpt) else []
    at = before.index(excerpt)
    for change, start, end, new_start, new_end in SequenceMatcher(a=before, b=after).get_opcodes():
        if change == "replace" and start <= at < end:
            if end - start == new_end - new_start:
                return [after[new_start + at - start]]
            return after[new_start:new_end] if _figures(excerpt) else []
    return []


def _is_translation(paragraph: str, excerpt: str, drafted: list[str]) -> bool:
    """As long, with the same figures and addresses, and with nothing meant for this customer alone."""
    return (
        0.6 <= len(paragraph) / len(excerpt) <= 1.6
        and not gaps_in(paragraph)
        and _figures(paragraph) == _figures(excerpt)
        and set(_ADDRESS.findall(paragraph)) == set(_ADDRESS.findall(excerpt))
        and _sentence_count(paragraph) <= _sentence_count(excerpt)
        and not _is_personal(paragraph, excerpt, greeting=drafted[0])
    )


def _figures(text: str) -> set[str]:
    """Numbers however they are written: 1.500,00 is 1,500, and 6 pm is 18h."""
    text = _HOUR.sub(lambda hour: str(int(hour[1]) % 12 + 12), text)
    numbers = re.findall(r"\d+(?:[.,]\d+)*", re.sub(r"(?<=\d)[.,:h]00\b", "", text))
    return {re.sub(r"\D", "", number).lstrip("0") for number in numbers}


def _sentence_count(text: str) -> int:
    return len(re.findall(r"[.!?;]\s+\S|\n", text))


def _is_personal(paragraph: str, excerpt: str, greeting: str) -> bool:
    """It names whoever the reply greets, or speaks of their case."""
    words = f" {' '.join(_WORD.findall(fold(paragraph)))} "
    names = [fold(word) for word in _WORD.findall(greeting)[1:] if word.istitle()]
    marks = [*names, *map(fold, languages.in_every_language("documents", "personal"))]
    return any(f" {mark} " in words and mark not in fold(excerpt) for mark in marks)
