"""The customer's own words for a product, and whether a reply can repeat them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.catalogue.choosing import Result
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.wishes import MARKED, SURELY

LONGEST = 120
LONGEST_NAME = 60

# What may stand between two words that are said in one breath.
_WITHIN_A_RUN = re.compile(r"[.,] ?|[^.,;:?!\n]{0,14}")
_WORD_SO_FAR = re.compile(r"(?:\w+-)*$")


@dataclass(frozen=True)
class Echo:
    words: str
    is_description: bool  # pieces of one, such as "wooden, sit", which would read as nonsense


def echo_of(phrase: Phrase, result: Result, text: str) -> Echo:
    runs = _runs(_telling(phrase, result.explained), text)
    runs[1:] = [run for run in runs[1:] if not all(word.is_form for word in run)]
    if result.fits:
        runs = [run for run in runs if {phrase.head, *result.explained}.intersection(run)] or runs
    said = ", ".join(_stretch(run, text) for run in runs)
    # A size or a colour may stand apart: "nitrile gloves, S".
    is_whole = all(word.is_specific or word.is_form for run in runs[1:] for word in run)
    is_a_model = len(runs) == 1 and all(word.token.number for word in runs[0])
    is_name = (
        is_whole and (is_a_model or any(phrase.head in run for run in runs)) and len(said) <= LONGEST_NAME
    )
    return Echo(said[:LONGEST], is_description=not is_name)


def _telling(phrase: Phrase, explained: Sequence[Word]) -> list[Word]:
    """Without its packaging, or a purpose that tells nothing."""
    words = [
        w for w in phrase.words if not w.in_tail or w in explained or (not explained and w.wanted >= SURELY)
    ]
    words = [word for word in words if word.wanted >= MARKED or word is phrase.head] or words or phrase.words
    if len(words) > 1 and words[0].is_form and words[1].after_of and not words[0].compound:
        return words[1:]  # "boxes of"
    return words


def _runs(words: Sequence[Word], text: str) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        end = runs[-1][-1].token.end if runs else len(text)
        if end <= word.token.start and _WITHIN_A_RUN.fullmatch(text[end : word.token.start]):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _stretch(run: Sequence[Word], text: str) -> str:
    """From the start of a hyphenated word: "two-stroke oil"."""
    start = run[0].token.start
    hyphenated = _WORD_SO_FAR.search(text, max(start - 30, 0), start)
    return " ".join(text[hyphenated.start() if hyphenated else start : run[-1].token.end].split()).replace(
        "[", ""
    )
