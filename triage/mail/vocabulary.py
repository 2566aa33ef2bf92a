"""The words that mail programs and servers write, from each language's `mail.toml`.

A customer's program may speak a language that Mailroom does not write in: those are under `other`.
Entries are regular expressions for folded text (lower case, no accents).
"""

import re
import unicodedata
from functools import cache

from knowledge import languages
from knowledge.text import fold


@cache
def any_of(key: str) -> str:
    entries = [*languages.in_every_language("mail", key), *languages.words("mail", "other")[key]]
    return "(?:" + "|".join(map(_without_accents, entries)) + ")"


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compile a template in which `<<key>>` stands for any entry under that key."""
    return re.compile(re.sub(r"<<(\w+)>>", lambda key: any_of(key[1]), template), re.M)


def folded(text: str) -> str:
    # Windows wraps each number of a date in direction marks.
    return re.sub("[\u200b-\u200f\u202a-\u202e]", "", fold(text)).replace("’", "'")


def _without_accents(entry: str) -> str:
    # Not `fold`, which would turn \S into \s.
    return "".join(char for char in unicodedata.normalize("NFKD", entry) if not unicodedata.combining(char))
