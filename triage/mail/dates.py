"""The Date field, also as programs write it that ignore the standard."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache

from knowledge import languages
from knowledge.text import fold

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def parse(value: str) -> datetime | None:
    """With the sender's offset, or in UTC if there is none."""
    value = re.sub(r"(?:GMT|UTC)?([+-]\d\d):?(\d\d)\b(?!-)", r"\1\2", value.strip()[:200])
    value = re.sub(r"\b(\d\d?)((?::\d\d){1,2})\s?([ap])m\b", _24_hours, value, flags=re.I)
    for read in (parsedate_to_datetime, datetime.fromisoformat, _with_local_month):
        with suppress(ValueError, OverflowError, IndexError, TypeError):
            moment = read(value)
            if 1971 <= moment.year <= 2200:
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _24_hours(time: re.Match[str]) -> str:
    return f"{int(time[1]) % 12 + (12 if time[3] in 'pP' else 0):02}{time[2]}"


def _with_local_month(value: str) -> datetime:
    match = re.search(r"(\d\d?) (?:de )?([a-z]{3})[a-z]*\.? (?:de )?(\d{4} .*)", fold(value))
    if not match or match[2] not in _english_months():
        raise ValueError(value)
    return parsedate_to_datetime(f"{match[1]} {_english_months()[match[2]]} {match[3]}")


@cache
def _english_months() -> dict[str, str]:
    from babel.dates import get_month_names  # slow to load, and rarely needed

    return {
        fold(name)[:3]: _MONTHS[number - 1]
        for code in languages.CODES
        for number, name in get_month_names(locale=languages.locale(code)).items()
    }
