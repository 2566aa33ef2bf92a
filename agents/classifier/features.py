"""How a text is spelt, as hashed runs of letters and words. They catch what the encoder blurs."""

import re
import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from knowledge.text import fold, storable

BUCKETS = 1 << 15
RUN_LENGTHS = (3, 4, 5)

_LINK = re.compile(r"(?:https?://|www\.)\S+")
_DIGIT = re.compile(r"\d")
_TOKEN = re.compile(r"\w+|[?!$€£%@#]")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - 15)

Buckets = NDArray[np.int64]


def spelling(text: str) -> Buckets:
    """The buckets that the text's runs fall in, each once."""
    tokens = _TOKEN.findall(_DIGIT.sub("0", _LINK.sub(" httplink ", fold(storable(text)))))
    terms = [*tokens, *map(" ".join, pairwise(["^", *tokens]))]
    hashes = [np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.uint64) * _MULTIPLIER]
    letters = np.frombuffer(f" {' '.join(tokens)} ".encode(), dtype=np.uint8).astype(np.uint64)
    runs = letters * _MULTIPLIER
    for length in range(2, max(RUN_LENGTHS) + 1):
        runs = (runs[:-1] + letters[length - 1 :]) * _MULTIPLIER
        if length in RUN_LENGTHS:
            hashes.append(runs)
    filled = np.zeros(BUCKETS, dtype=bool)
    filled[np.concatenate(hashes) >> _SHIFT] = True
    return filled.nonzero()[0]


def strengths(buckets: Buckets, rarity: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rare runs count for more, and every text for the same in all."""
    values = rarity[buckets]
    return values / (np.sqrt(values @ values) or np.float32(1))
