"""Shows in the reader's language what a worker stored in English.

A worker has no reader, so it stores errors in English, as the commands, the API and the logs give them.
A page finds the catalogue's sentences in that text again. Storing each as a message and its values, like
a notice, would leave out older rows and errors that quote other errors.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from babel.messages.mofile import read_mo
from django.conf import settings
from django.utils.translation import gettext

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
# Not a button's or a column's label, which a server's own words might hold by chance.
_SENTENCE = re.compile(r" .*(\.|[.:] %\(\w+\)s)$")
# Matching is slower than linear, and no error of ours is this long.
_LONGEST = 2000


@dataclass(frozen=True)
class Template:
    """An English message, which can be recognised with its placeholders filled in."""

    english: str

    @cached_property
    def words(self) -> list[str]:
        return _PLACEHOLDER.split(self.english)[::2]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        pattern = re.escape(self.words[0])
        for name, following in zip(_PLACEHOLDER.findall(self.english), self.words[1:], strict=True):
            # One that opens the message is a name or a number, and one that ends it takes the rest.
            value = r"\S+" if not pattern else ".+?" if following else ".*"
            pattern += f"(?P={name})" if f"<{name}>" in pattern else f"(?P<{name}>{value})"
            pattern += re.escape(following)
        return re.compile(rf"(?<!\S){pattern}(?!\S)")


def translated(text: str) -> str:
    """What is in no catalogue, such as a mail server's own answer, stays as it is."""
    for sentence in _sentences() if len(text) <= _LONGEST else ():
        if all(words in text for words in sentence.words) and (match := sentence.pattern.search(text)):
            values = {name: translated(value) for name, value in match.groupdict().items()}
            found = gettext(sentence.english) % values
            return translated(text[: match.start()]) + found + translated(text[match.end() :])
    return text


@cache
def _sentences() -> list[Template]:
    """The longest first, since it may hold a shorter one. Every catalogue has the same messages."""
    with next(settings.LOCALE_PATHS[0].glob("*/LC_MESSAGES/django.mo")).open("rb") as file:
        messages = [message.id for message in read_mo(file) if not message.context]
    sentences = [
        Template(text)
        for text in messages
        if isinstance(text, str) and _SENTENCE.search(text) and "%" not in _PLACEHOLDER.sub("", text)
    ]
    return sorted(sentences, key=lambda sentence: -len("".join(sentence.words)))
