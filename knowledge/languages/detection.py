"""Tells which of our languages a text is in.

Each word has one vote, so everyday words outvote the names of people and products. A general detector
(py3langid) would add 100 MB and half a second to every process, the web's included.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import repeat

from knowledge.languages import CODES, words
from knowledge.languages.examples import examples
from knowledge.text import fold

CHARACTERS_READ = 3000
COMMON_WORD_COUNT = 10  # a listed everyday word counts as if the examples used it this often
NAME_WEIGHT = 0.25
MARK_WEIGHT = 1.0
SPELLING_COUNT = 1.5  # and a word's spelling as this many uses
SPELLING_SHARPNESS = 2.0
UNSEEN = 0.3  # the count of a run of letters that no example has
LEAST_LEAD = 0.2

_ADDRESS = re.compile(r"@|://|www\.")
_TOKEN = re.compile(r"[\w-]+|[.!?:\n¿¡]")

Counts = dict[str, float]


def detect(text: str, default: str) -> str:
    """The language's code, or `default` when the text gives no sign of one."""
    votes = dict.fromkeys(CODES, 0.0)
    for word, weight in _weighted_words(text[:CHARACTERS_READ]):
        for code, share in _vote(word).items():
            votes[code] += weight * share
    for code in CODES:
        votes[code] += MARK_WEIGHT * any(mark in text for mark in words("detection", code)["marks"])
    best = max(votes, key=lambda code: votes[code])
    return best if votes[best] - votes.get(default, min(votes.values())) >= LEAST_LEAD else default


def _weighted_words(text: str) -> Iterator[tuple[str, float]]:
    plain = re.sub(r"\S+", lambda part: "" if _ADDRESS.search(part[0]) else part[0], text)
    opens_sentence = True
    for token in _TOKEN.findall(plain):
        if token.replace("-", "").isalpha():
            is_name = token.istitle() and not opens_sentence
            yield from ((part, NAME_WEIGHT if is_name else 1.0) for part in token.lower().split("-") if part)
        opens_sentence = not token[0].isalnum()


@lru_cache(maxsize=8192)
def _vote(word: str) -> dict[str, float]:
    """A word's spelling is the first guess, and the more the examples use the word, the less that counts."""
    known, spellings = _profiles()
    plain, runs = fold(word), _runs(word)
    counts = {code: known[code].get(plain, 0) for code in CODES}
    fits = {code: sum(map(spellings[code].get, runs, repeat(math.log(UNSEEN)))) / len(runs) for code in CODES}
    odds = {code: math.exp(SPELLING_SHARPNESS * fit) for code, fit in fits.items()}
    guess = {code: SPELLING_COUNT * odds[code] / sum(odds.values()) for code in CODES}
    return {code: (counts[code] + guess[code]) / (sum(counts.values()) + SPELLING_COUNT) for code in CODES}


def _runs(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + length] for length in (2, 3) for start in range(len(padded) - length + 1)]


@cache
def _profiles() -> tuple[dict[str, Counts], dict[str, Counts]]:
    """For each language, how often it uses each word, and the logarithm for each short run of letters."""
    known, spellings = {}, {}
    for code in CODES:
        text = " ".join(example.text for example in examples(code)).lower()
        used = Counter(re.findall(r"\b[^\W\d_]+\b", text))
        used.update(dict.fromkeys(words("detection", code)["common"].split(), COMMON_WORD_COUNT))
        spellings[code] = Counter(run for word in used for run in _runs(word))
        known[code] = Counter[str]()
        for word, count in used.items():
            known[code][fold(word)] += count
    logarithms = {
        code: {run: math.log(count + UNSEEN) for run, count in counts.items()}
        for code, counts in _levelled(spellings).items()
    }
    return _levelled(known), logarithms


def _levelled(counts: dict[str, Counter[str]]) -> dict[str, Counts]:
    """Scaled to one size, or the language with the most examples would win every close call."""
    mean = sum(counter.total() for counter in counts.values()) / len(counts)
    scales = {code: mean / counter.total() for code, counter in counts.items()}
    return {code: {key: n * scales[code] for key, n in counter.items()} for code, counter in counts.items()}
