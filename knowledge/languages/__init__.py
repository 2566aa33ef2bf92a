"""Everything that belongs to a language: a folder each, with a TOML file per topic."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
CODES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/language.toml")))


@cache
def words(topic: str, language: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / language / f"{topic}.toml").read_text(encoding="utf-8"))


def in_every_language(topic: str, key: str) -> list[Any]:
    """One list from all the languages, for text whose language is not known yet."""
    return [entry for code in CODES for entry in words(topic, code)[key]]


def locale(language: str) -> str:
    """The Babel locale that formats numbers and dates for a reader of this language."""
    return str(words("language", language)["locale"])


def choices() -> list[tuple[str, str]]:
    return [(code, words("language", code)["name"]) for code in CODES]
