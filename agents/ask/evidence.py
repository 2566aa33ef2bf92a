"""What a tool found, already in words, so that it can be the answer or be given to a model."""

from dataclasses import dataclass, field
from decimal import Decimal
from string import Template

from agents.ask import Citation, Quoted
from knowledge import languages


@dataclass(frozen=True)
class Evidence:
    text: str
    found: bool = True
    sources: list[Citation] = field(default_factory=list)
    passages: list[Quoted] = field(default_factory=list)
    in_full: str = ""  # more than `text`, for a model to read
    language: str = ""  # of a quoted document
    figures: list[Decimal] = field(default_factory=list)  # an answer that lacks one is incomplete


def say(language: str, key: str, /, **values: object) -> str:
    return Template(languages.words("ask", language)["say"][key]).substitute(values)


def nothing(language: str, key: str, /, **values: object) -> Evidence:
    return Evidence(say(language, key, **values), found=False)
