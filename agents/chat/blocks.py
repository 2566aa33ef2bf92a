"""The parts of a reply that only code may write: the quote, the times and the gaps."""

from agents.gaps import GAP
from agents.state import Answer, Findings, Section, Specialist

_MARKERS: dict[Specialist, str] = {"inventory": "{QUOTE}", "scheduler": "{TIMES}"}


def to_translate(findings: Findings) -> list[Answer]:
    answers = findings["researcher"]["answers"] if "researcher" in findings else []
    return [answer for answer in answers if answer["needs_translation"]]


def outline(
    composed: str, sections: dict[Specialist, Section], findings: Findings
) -> tuple[str, dict[str, str]]:
    """The composed reply with a marker in place of each such part, and the text of each marker."""
    blocks: dict[str, str] = {}
    for specialist, marker in _MARKERS.items():
        if specialist in sections and (text := sections[specialist]["text"].strip()):
            blocks[marker] = text
            composed = composed.replace(text, marker, 1)
    excerpts = [answer["excerpt"] for answer in to_translate(findings)]
    for number, gap in enumerate(list(GAP.finditer(composed)), start=1):
        # A gap that only waits for a translation is the model's to fill.
        if excerpt := next((text for text in excerpts if _letters(text) in _letters(gap[1])), None):
            composed = composed.replace(gap[0], excerpt, 1)
        else:
            blocks[f"{{GAP{number}}}"] = gap[0]
            composed = composed.replace(gap[0], f"{{GAP{number}}}", 1)
    return composed, blocks


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
