"""Tells which of our languages a text is in.

General detectors go by letters alone, so a short English mail that names a Portuguese product reads as
Portuguese. Here each word has one vote, and everyday words outvote names.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from knowledge.languages import CODES, words
from knowledge.languages.examples import examples
from knowledge.text import fold

CHARACTERS_READ = 3000
COMMON_WORD_COUNT = 10  # a listed everyday word counts as if the examples used it this often
NAME_WEIGHT = 0.25
SPELLING_WEIGHT = 1.5
LEAST_LEAD = 0.15

_TOKEN = re.compile(r"[\w-]+|[.!?:\n¿¡]")

Shares = dict[str, float]


def detect(text: str, default: str) -> str:
    """The language's code, or `default` when the text gives no sign of one."""
    votes = dict.fromkeys(CODES, 0.0)
    for word, weight in _weighted_words(text[:CHARACTERS_READ]):
        for code, share in _vote(word).items():
            votes[code] += weight * share
    best = max(votes, key=lambda code: votes[code])
    return best if votes[best] - votes.get(default, min(votes.values())) >= LEAST_LEAD else default


def _weighted_words(text: str) -> Iterator[tuple[str, float]]:
    plain = " ".join("" if _is_address(part) else part for part in text.split(" "))
    opens_sentence = True
    for token in _TOKEN.findall(plain):
        if token.replace("-", "").isalpha():
            is_name = token.istitle() and not opens_sentence
            yield from ((part, NAME_WEIGHT if is_name else 1.0) for part in token.lower().split("-") if part)
        opens_sentence = not token[0].isalnum()


def _is_address(part: str) -> bool:
    return "\n" not in part and any(mark in part for mark in ("@", "://", "www."))


def _vote(word: str) -> Shares:
    known, spellings = _profiles()
    counts = {code: known[code][fold(word)] for code in CODES}
    if seen := sum(counts.values()):
        # A word seen once may be anyone's; one seen often is a sure sign.
        return {code: share * seen / (seen + 2) for code, share in _shares(counts).items()}
    grams = [_shares({code: spellings[code][gram] for code in CODES}) for gram in _trigrams(word)]
    return {code: SPELLING_WEIGHT * sum(gram[code] for gram in grams) / (len(grams) + 4) for code in CODES}


def _shares(counts: dict[str, int]) -> Shares:
    total = sum(counts.values()) or 1
    return {code: count / total for code, count in counts.items()}


def _trigrams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + 3] for start in range(len(word))]


@cache
def _profiles() -> tuple[dict[str, Counter[str]], dict[str, Counter[str]]]:
    """For each language, how often it uses each word, and each run of three letters."""
    known, spellings = {}, {}
    for code in CODES:
        used = Counter(_lower_words(example.text for example in examples(code)))
        used.update(dict.fromkeys(words("detection", code)["common"].split(), COMMON_WORD_COUNT))
        spellings[code] = Counter(gram for word in used for gram in _trigrams(word))
        known[code] = Counter[str]()
        for word, count in used.items():
            known[code][fold(word)] += count
    return known, spellings


def _lower_words(texts: Iterable[str]) -> list[str]:
    return re.findall(r"\b[^\W\d_]+\b", " ".join(texts).lower())
