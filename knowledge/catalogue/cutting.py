"""Cuts a mail into sentences, and those into the phrases that may name a product."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.counting import with_numbers
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.sentence import Sentence

NEARBY = 8  # phrases

_ADDRESSES = re.compile(r"https?://\S+|www\.\S+|(?<!\S)[^\s@]+@\S+")
_TELEPHONES = re.compile(r"\(\d{2,4}\) ?\d{3,5}[ -]?\d{4}|(?<!\w)\+\d{1,3}(?:[ -]?\d){8,12}")
_LEADERS = re.compile(
    r"(?:\.{3,20}|…{1,20}|_{3,20}|[\t=|]| {3,20})(?= {0,3}\d{1,5}[ a-z.]{0,10}$)", re.MULTILINE
)
_NUMBER_SIGN = re.compile(r"\bn\.º", re.IGNORECASE)
_SIZE_COUNT = re.compile(r"(?<=\d) (?=(X{0,2}[SPMGL]|GG|PP)\b(?![-/]))")
_PLURAL_OF_CODE = re.compile(r"(?:(?<=[A-Z]\d)|(?<=[A-Z]\d\d))s\b")  # "ten GU10s"
_BULLET = re.compile(r"[ \t]*(?:[-*•–·]+|\d{1,2}[.)](?= )|(?i:[ií]tem) \d{1,2}\b[.:)-]?)")
_SENTENCE_END = re.compile(
    r"[?!]+|(?<=\w\w\w\w\w)\.(?=\s+\D)|(?<=[a-z]{6})\.(?= \d+ [a-z])|\.(?=\s+[A-ZÀ-Ý¿¡][^A-Z])|\n"
)


@dataclass
class Cut:
    """One sentence."""

    span: slice  # with its closing mark
    words: list[Word]
    phrases: list[Phrase]


def cut(text: str, language: str, is_known: Callable[[Word], bool]) -> Iterator[Cut]:
    """`text` went through `terms.tidy`. `is_known` tells the words that may name a product."""
    text = _NUMBER_SIGN.sub(" nº", text)
    text = _LEADERS.sub(lambda found: ":".ljust(len(found[0])), text)
    for pattern in (_ADDRESSES, _TELEPHONES):
        text = pattern.sub(lambda found: ";".ljust(len(found[0])), text)
    found: list[Phrase] = []
    for number, (start, end) in enumerate(_sentences(text)):
        bullet = _BULLET.match(text, start, end)
        start = bullet.end() if bullet else start
        tokens = terms.tokens(_PLURAL_OF_CODE.sub(" ", _with_sizes_apart(text[start:end])))
        for token in tokens:
            token.start, token.end = token.start + start, token.end + start
        words = lexicon.words_of(with_numbers(tokens, language), language)
        sentence = Sentence(words, language, number, is_known, listed=bool(bullet))
        phrases = sentence.phrases()
        if sentence.asking and all(
            word.is_form for phrase in phrases for word in phrase.core if phrase.direct
        ):
            for phrase in found[-NEARBY:]:
                phrase.asked_later = True
        if len(phrases) == 2 and phrases[1].after == ":" and phrases[1].quantity and not phrases[1].words:
            phrases[0].direct = phrases[0].in_request = True  # "Hammer: 20" is a line of an order
        for phrase in phrases:
            phrase.context = " ".join(text[start : end + 1].split())
            phrase.cues |= {"?"} if text.startswith("?", end) else set()
        found += phrases
        if words:
            yield Cut(slice(start, end + 1), words, phrases)


def _with_sizes_apart(sentence: str) -> str:
    """In "5 S, 10 M and 8 L" the letters are sizes, not metres and litres."""
    return _SIZE_COUNT.sub("*", sentence) if len(set(_SIZE_COUNT.findall(sentence))) > 1 else sentence


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _SENTENCE_END.finditer(text):
        line = found.start() - text.rfind("\n", 0, found.start())
        wrapped = found[0] == "\n" and line > 58 and text[found.end() : found.end() + 1].isalnum()
        if not wrapped:
            yield start, found.start()
            start = found.end()
    yield start, len(text)
