"""Re:, RES:, ENC:, RV: and the other marks that programs put before a subject."""

import re

from triage.mail.vocabulary import folded, pattern

_MAX_KEY = 300  # it must fit in an index
_COUNT = r"(?: ?[\[(^*]?\d{1,3}[\])]?)?\.? ?: ?"
_TAGS = r"(?:(?:\[[^\[\]]{1,40}\]|\*{2,5}[\w ]{1,20}\*{2,5}|<<external>>:) ?){0,3}"


def is_reply(subject: str) -> bool:
    return bool(pattern(rf"{_TAGS}<<reply_prefix>>{_COUNT}").match(_plain(subject)))


def is_forward(subject: str) -> bool:
    marks = pattern(rf"{_TAGS}\[?<<forward_prefix>>{_COUNT}|(?!re:).*\(fwd\)$")
    return bool(marks.match(_plain(subject)))


def key(subject: str) -> str:
    """What the subjects of one conversation have in common."""
    # A tag such as [Order 12] is part of the subject, unless a prefix follows it.
    prefixes = rf"^(?:{_TAGS}(?:<<reply_prefix>>|<<forward_prefix>>){_COUNT}|\[<<external>>\]:? ?)++"
    return re.sub(r" ?\(fwd\)$", "", pattern(prefixes).sub("", _plain(subject))).strip()[:_MAX_KEY]


def _plain(subject: str) -> str:
    return " ".join(folded(subject).split())
