"""Cuts a mail into the phrases that may name a product, each with its quantity and how it is asked for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.counting import count_of, is_labelled, with_numbers
from knowledge.catalogue.lexicon import FORMS, THINGS, Word

WORD_LIMIT = 16

_ADDRESSES = re.compile(r"https?://\S+|www\.\S+|(?<!\S)[^\s@]+@\S+")
_BULLET = re.compile(r"[ \t]*(?:[-*•–·]+|\d{1,2}[.)](?= )|(?i:[ií]tem) \d{1,2}\b[.:)-]?)")
_SENTENCE_END = re.compile(r"[?!]+|(?<=\w\w\w\w\w)\.(?=\s+\D)|\.(?=\s+[A-ZÀ-Ý¿¡][^A-Z])|\n")
_INSIDE_NAMES = ("-", "/", ".", '"', "'", "“", "«", "»", "(", ")", "*")


@dataclass
class Phrase:
    language: str
    sentence: int
    words: list[Word] = field(default_factory=list)
    quantity: int | None = None
    start: int = 0
    direct: bool = False  # right after "I need", or a line of a list
    in_request: bool = False  # its sentence asks for something
    introduced: bool = False  # by an article
    unwanted: bool = False  # refused, or owned already
    refused: bool = False
    refers_back: bool = False  # "5 of those", "5 units"
    each: bool = False
    supposed: bool = False  # after "if"
    prefers: str = ""  # "cheapest", "smallest" or "largest"

    @property
    def core(self) -> list[Word]:
        return [word for word in self.words if not word.in_tail]


def phrases_in(text: str, language: str, is_known: Callable[[Word], bool]) -> Iterator[Phrase]:
    """`text` went through `terms.tidy`. `is_known` tells the words that may name a product."""
    text = _ADDRESSES.sub(lambda found: " " * len(found[0]), text)
    for number, (start, end) in enumerate(_sentences(text)):
        bullet = _BULLET.match(text, start, end)
        start = bullet.end() if bullet else start
        tokens = terms.tokens(text[start:end])
        for token in tokens:
            token.start, token.end = token.start + start, token.end + start
        words = lexicon.words_of(with_numbers(tokens, language), language)
        yield from _Sentence(words, language, number, is_known, listed=bool(bullet)).phrases()


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _SENTENCE_END.finditer(text):
        line = found.start() - text.rfind("\n", 0, found.start())
        wrapped = found[0] == "\n" and line > 58 and text[found.end() : found.end() + 1].isalnum()
        if not wrapped:
            yield start, found.start()
            start = found.end()
    yield start, len(text)


class _Sentence:
    """Reads words from left to right, remembering what governs the phrase at hand."""

    def __init__(
        self, words: list[Word], language: str, number: int, is_known: Callable[[Word], bool], *, listed: bool
    ) -> None:
        self.words, self.language, self.number, self.is_known = words, language, number, is_known
        self.found: list[Phrase] = []
        self.asking = listed or any(word.role == "want" for word in words)
        self.direct = listed
        self.mood = ""  # "refuse" or "own" while one lasts; "instead" or "mine" for one phrase
        self.mood_began = self.clause_began = 0
        self.link = ""  # a preposition that waits for its word
        self.tail = self.indefinite = self.for_each = self.supposing = False
        self.phrase = Phrase(language, number)

    def phrases(self) -> list[Phrase]:
        for at, word in enumerate(self.words):
            if word.role and self._is_a_noun(at):
                word.role = ""
            if word.role:
                self._function_word(at)
            elif word.token.kind == "mark":
                self._mark(at)
            elif word.token.kind == "number":
                self._number(at)
            else:
                self._add(word)
        self._end_clause()
        return self.found

    def _peek(self, at: int) -> Word | None:
        return self.words[at] if 0 <= at < len(self.words) else None

    def _role(self, at: int) -> str:
        """A mark's own text, and "end" outside the sentence."""
        if (word := self._peek(at)) is None:
            return "end"
        return word.role or (word.token.text if word.token.kind == "mark" else "")

    def _is_a_noun(self, at: int) -> bool:
        """A function word inside a name: the A of USB-A, the "out" of pull-out."""
        word, before, after = self.words[at], self._peek(at - 1), self._peek(at + 1)
        ends = (
            before and self.phrase.words and before.token.text == "-" and before.token.end == word.token.start
        )
        begins = after and after.token.text == "-" and after.token.start == word.token.end
        return bool(ends or begins) and word.role in ("stop", "a", "the", "and", "label", "want", "instead")

    def _close(self) -> None:
        phrase = self.phrase
        if phrase.words or phrase.quantity or phrase.refers_back or phrase.each or phrase.prefers:
            phrase.direct, phrase.in_request = self.direct, self.asking
            phrase.unwanted, phrase.refused = bool(self.mood), self.mood in ("refuse", "instead")
            phrase.each, phrase.supposed = phrase.each or self.for_each, self.supposing
            self.found.append(phrase)
            self.mood = "" if self.mood in ("instead", "mine") else self.mood
        self.phrase, self.link = Phrase(self.language, self.number), ""
        self.tail = self.indefinite = False

    def _end_clause(self) -> None:
        self._close()
        if self.mood == "refuse" and self.mood_began == len(self.found) > self.clause_began:
            self.found[-1].unwanted = self.found[-1].refused = True  # "the helmet I don't need"
        self.mood, self.clause_began = "", len(self.found)

    def _add(self, word: Word) -> None:
        if self.link and self._is_loose() and all(known.is_unknown for known in self.phrase.words):
            self._close()
        word.in_tail = self.tail
        word.after_of = self.link == "of"
        self.link = ""
        self.phrase.start = self.phrase.start or word.token.start
        if len(self.phrase.words) < WORD_LIMIT:
            self.phrase.words.append(word)

    def _is_loose(self) -> bool:
        """The words so far may be an unknown verb, which is no part of its object."""
        return not (self._names_something() or self.phrase.quantity or self.phrase.introduced)

    def _names_something(self) -> bool:
        return any(map(self.is_known, self.phrase.words))

    def _function_word(self, at: int) -> None:
        role, phrase = self.words[at].role, self.phrase
        if role in ("of", "with"):
            if phrase.words:
                self.link = role
                self.tail = self.tail or role == "with"
            elif role == "with" and phrase.quantity:
                self._close()
        elif role in ("the", "a", "mine", "those"):
            self._article(at)
        elif role == "as_many":
            self._close()
            self.phrase.quantity = next(
                (other.quantity for other in reversed(self.found) if other.quantity), None
            )
        elif role == "each" and not self._role(at + 1) and not phrase.quantity:
            self._close()  # "each line", "each room"
            self.mood = self.mood or "mine"
        elif role == "each" and self._role(at + 1) == "want":
            self.for_each = True
        elif role == "each":
            phrase.each = True
        elif role in ("cheapest", "smallest", "largest"):
            phrase.prefers = role
        elif role == "count":
            phrase.refers_back = phrase.refers_back or bool(phrase.quantity and not phrase.words)
        elif role == "spec":
            self._add(self.words[at])
        elif role == "filler":
            if phrase.words and self.words[at].meanings:
                self.link = self.link or "of"
        elif role == "label" and phrase.words and self.words[at].token.text in ("nº", "#", "no", "numero"):
            self.words[at].role = "filler"  # brush no. 8
        else:
            self._boundary(role, self._role(at + 1))

    def _article(self, at: int) -> None:
        role, phrase = self.words[at].role, self.phrase
        goes_on = self.link or (self.tail and phrase.words[-1].is_unknown)  # "for lifting the pan"
        if phrase.words and (not goes_on or self._is_loose()):
            self._close()
        elif phrase.words and role == "mine":
            self.tail = True
        if not self.phrase.words:
            self.phrase.introduced = True
            self.phrase.refers_back = self.phrase.refers_back or role == "those"
            self.indefinite = role == "a"
            if role == "mine" and not self.phrase.quantity:
                self.mood = self.mood or "mine"

    def _boundary(self, role: str, following: str) -> None:
        if role == "turn":
            self._end_clause()
            return
        self._close()
        if role == "want":
            self.direct = True
            # "No need to send the helmet" is still a refusal.
            if self.mood != "refuse" or self.mood_began < len(self.found):
                self.mood = ""
        elif role in ("refuse", "instead", "own"):
            self.mood, self.mood_began = role, len(self.found)
        elif role == "and":
            # What is joined to "two kettles" is asked for too.
            self.direct = self.direct or bool(self.found and self.found[-1].quantity and not self.mood)
            self.mood = "" if self.mood == "own" and following in ("the", "stop") else self.mood
        else:
            self.direct, self.supposing = False, self.supposing or role == "if"
            self.mood = "" if self.mood in ("instead", "mine") else self.mood

    def _mark(self, at: int) -> None:
        mark = self.words[at].token.text
        if mark in (",", ";"):
            self._end_clause()
        elif mark == ":":
            self._close()
            self.direct = self.asking
            self.phrase.refers_back = self._role(at - 1) == "count"
        elif mark not in _INSIDE_NAMES:
            self._close()

    def _number(self, at: int) -> None:
        word, phrase = self.words[at], self.phrase
        count, is_spelled = count_of(word), word.token.text.isalpha()
        if is_labelled(self.words, at):
            self._close()
        elif count is None or self._is_specification(at):
            self._add(word)
        elif not phrase.words and phrase.quantity and count in (1, phrase.quantity) and is_spelled:
            return  # "30 (thirty)"
        elif not phrase.words and (phrase.quantity or self.indefinite):
            self._add(word)
        elif not phrase.words:
            phrase.quantity, phrase.start = count, word.token.start
        elif self._is_trailing_quantity(at) and (not phrase.quantity or self._role(at - 1) == "count"):
            phrase.quantity = count
        elif is_spelled and count == 1 and self.link and not self._is_loose():
            self.tail = True  # an article, in the languages where it is "one"
        elif is_spelled and count == 1 and not self.link and self._role(at + 1):
            return  # "the blue one"
        elif not self._names_something() or self._starts_another(at):
            self._close()
            self._number(at)
        else:
            self._add(word)

    def _starts_another(self, at: int) -> bool:
        """A list without commas: "2 hammers 3 saws"."""
        following = self._peek(at + 1)
        if following is None or following.families != {THINGS} or not following.is_plural:
            return False
        only_packaging = all(FORMS in word.families for word in self.phrase.words)
        return not self.link or only_packaging

    def _is_specification(self, at: int) -> bool:
        """A 6-seater table, 90 x 40, a 7 in 1."""
        word, after, beyond = self.words[at], self._peek(at + 1), self._peek(at + 2)
        if after is None or beyond is None:
            return False
        if after.token.text == "-" and after.token.start == word.token.end == beyond.token.start - 1:
            return True
        if after.token.text == "x":
            tight = beyond.token.start == after.token.end
            return bool(beyond.token.number) and (tight or bool(self.phrase.words))
        if after.role == "of":
            return beyond.token.text == "1"
        return after.role == "spec" and not beyond.role and beyond.token.kind != "mark"

    def _is_trailing_quantity(self, at: int) -> bool:
        """Helmet x 2, helmet - 2, helmet (2), helmet 2 units. Not "a box of 100 units"."""
        before, after = self._role(at - 1), self._role(at + 1)
        if after == "count":
            return not self.link
        previous = self.words[at - 1].token
        if before == "count":
            return not (at > 1 and self.words[at - 2].token.kind == "number" and previous.text == "x")
        spaced = previous.start > self.words[max(at - 2, 0)].token.end
        return before in ("-", "(") and spaced and after in ("end", ")", ",", ";", ".", "and")
