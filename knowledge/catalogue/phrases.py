"""Cuts a mail into the phrases that may name a product, each with its quantity and how it is asked for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.counting import count_of, is_labelled, with_numbers
from knowledge.catalogue.lexicon import FORMS, THINGS, Word

WORD_LIMIT = 16

_ADDRESSES = re.compile(r"https?://\S+|www\.\S+|(?<!\S)[^\s@]+@\S+")
_TELEPHONES = re.compile(r"\(\d{2,4}\) ?\d{3,5}[ -]?\d{4}|(?<!\w)\+\d{1,3}(?:[ -]?\d){8,12}")
_LEADERS = re.compile(
    r"(?:\.{3,20}|…{1,20}|_{3,20}|[\t=|]| {3,20})(?= {0,3}\d{1,5}[ a-z.]{0,10}$)", re.MULTILINE
)
_SIZE_COUNT = re.compile(r"(?<=\d) (?=(X{0,2}[SPMGL]|GG|PP)\b(?![-/]))")
_BULLET = re.compile(r"[ \t]*(?:[-*•–·]+|\d{1,2}[.)](?= )|(?i:[ií]tem) \d{1,2}\b[.:)-]?)")
_SENTENCE_END = re.compile(
    r"[?!]+|(?<=\w\w\w\w\w)\.(?=\s+\D)|(?<=[a-z]{6})\.(?= \d+ [a-z])|\.(?=\s+[A-ZÀ-Ý¿¡][^A-Z])|\n"
)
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
    per: Word | None = None  # the "room" of "one per room", or the "each" of "one for each"
    half: bool = False
    owned: int | None = None  # "for our 8 drivers"
    supposed: bool = False  # after "if"
    prefers: str = ""  # "cheapest", "smallest" or "largest"

    @property
    def core(self) -> list[Word]:
        return [word for word in self.words if not word.in_tail]


def phrases_in(text: str, language: str, is_known: Callable[[Word], bool]) -> Iterator[Phrase]:
    """`text` went through `terms.tidy`. `is_known` tells the words that may name a product."""
    text = _LEADERS.sub(lambda found: ":".ljust(len(found[0])), text)
    for pattern in (_ADDRESSES, _TELEPHONES):
        text = pattern.sub(lambda found: ";".ljust(len(found[0])), text)
    for number, (start, end) in enumerate(_sentences(text)):
        bullet = _BULLET.match(text, start, end)
        start = bullet.end() if bullet else start
        tokens = terms.tokens(_with_sizes_apart(text[start:end]))
        for token in tokens:
            token.start, token.end = token.start + start, token.end + start
        words = lexicon.words_of(with_numbers(tokens, language), language)
        yield from _Sentence(words, language, number, is_known, listed=bool(bullet)).phrases()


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
        self.tail = self.indefinite = self.supposing = self.correcting = False
        self.for_each: Word | None = None  # "each room needs"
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
            phrase.direct = self.direct or (self.correcting and not phrase.words)
            phrase.in_request = self.asking
            phrase.unwanted, phrase.refused = bool(self.mood), self.mood in ("refuse", "instead")
            phrase.per, phrase.supposed = self.for_each, self.supposing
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
                if self._role(at + 1) == "the":  # "two for the bunk bed"
                    self.mood = self.mood or "mine"
        elif role in ("the", "a", "mine", "those"):
            self._article(at)
        elif role == "as_many":
            self._close()
            self.phrase.quantity = next(
                (other.quantity for other in reversed(self.found) if other.quantity), None
            )
        elif role == "each":
            self._each(at)
        elif role == "for_each" or (role == "per" and self._is_one_of_a_group(at + 1)):
            self._share(at)
        elif role == "half":
            phrase.half = True
        elif role in ("cheapest", "smallest", "largest"):
            phrase.prefers = role
        elif role == "count":
            phrase.refers_back = phrase.refers_back or bool(phrase.quantity and not phrase.words)
        elif role == "spec":
            self._add(self.words[at])
        elif role in ("filler", "naming"):
            if phrase.words and self.words[at].meanings:
                self.link = self.link or "of"
        elif role == "label" and phrase.words and self.words[at].token.text in ("nº", "#", "no", "numero"):
            self.words[at].role = "filler"  # brush no. 8
        else:
            self._boundary(role, self._role(at + 1))

    def _each(self, at: int) -> None:
        is_subject = not self.phrase.quantity and "want" in map(self._role, range(at + 1, at + 4))
        if not self._role(at + 1) and not self.phrase.quantity:
            self._close()  # "each line", "each room"
            self.mood = self.mood or "mine"
        elif not is_subject:
            self.phrase.each = True
        if is_subject:
            self._close()
            self.for_each = self.words[at]

    def _is_one_of_a_group(self, at: int) -> bool:
        word = self._peek(at)
        if word is None or word.token.kind != "word" or word.role not in ("", "spec", "label"):
            return False
        return not (word.is_plural or FORMS in word.families or word.token.text in terms.units())

    def _share(self, at: int) -> None:
        """In "a desk and a lamp for each room", both are per room."""
        is_open = self.phrase.words or self.phrase.quantity
        self._close()
        if is_open:
            member = self.words[at + 1] if self.words[at].role == "per" else self.words[at]
            self.found[-1].per = member
            for phrase in reversed(self.found[self.clause_began : -1]):
                if phrase.unwanted or not (
                    phrase.quantity == 1 or (phrase.introduced and not phrase.quantity)
                ):
                    break
                phrase.per = member
        elif self.words[at].role == "for_each" and "want" in (word.role for word in self.words[at:]):
            self.for_each = self.words[at]  # "for each room we need"
        if self._role(at + 1) != "and":
            self.mood = self.mood or "mine"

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
        elif role == "correct":
            self.correcting = True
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
        elif self.tail and self._role(at - 1) == "mine" and not self._is_loose():
            phrase.owned = count
        elif not phrase.words and phrase.quantity and count in (1, phrase.quantity) and is_spelled:
            return  # "30 (thirty)"
        elif not phrase.words and (phrase.quantity or self.indefinite):
            self._add(word)
        elif not phrase.words:
            phrase.quantity, phrase.start = count, word.token.start
        elif self._is_trailing_quantity(at) and (not phrase.quantity or self._role(at - 1) == "count"):
            phrase.quantity = count
            if (pack := self._peek(at + 1)) and FORMS in pack.families:
                pack.role = "count"
        elif self.link and self._role(at + 1) and not is_spelled and self._is_packaging():
            self._add(word)  # "three pairs in 42"
        elif is_spelled and count == 1 and self.link and not self._is_loose():
            self.tail = True  # an article, in the languages where it is "one"
        elif is_spelled and count == 1 and not self.link and self._role(at + 1):
            return  # "the blue one"
        elif not self._names_something() or self._starts_another(at):
            self._close()
            self._number(at)
        else:
            following = self._peek(at + 1)
            if self.tail and self.link and following and following.is_unknown and following.is_plural:
                phrase.owned = count  # "vests for 45 volunteers"
            self._add(word)

    def _starts_another(self, at: int) -> bool:
        """A list without commas: "2 hammers 3 saws"."""
        following = self._peek(at + 1)
        if following is None or following.families != {THINGS} or not following.is_plural:
            return False
        return not self.link or self._is_packaging()

    def _is_packaging(self) -> bool:
        return all(FORMS in word.families for word in self.phrase.words)

    def _is_specification(self, at: int) -> bool:
        """A 6-seater table, 90 x 40, a 7 in 1, size 42."""
        word, after, beyond = self.words[at], self._peek(at + 1), self._peek(at + 2)
        if at > 1 and self._role(at - 1) == "-" and self.words[at - 2].token.end == word.token.start - 1:
            return bool(self.phrase.words)  # 5W-30
        if self._role(at - 1) == "naming" and self._role(at + 1) != "count":
            return not word.token.text.isalpha()
        if after is None or beyond is None:
            return False
        if after.token.text == "-" and after.token.start == word.token.end == beyond.token.start - 1:
            return True
        if after.token.text == "x":
            tight = beyond.token.start == after.token.end
            return bool(beyond.token.number) and (tight or bool(self.phrase.words))
        if after.role == "per" and beyond.token.kind == "measure":
            return True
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
        if not after and FORMS in self.words[at + 1].families:  # "socks - 12 packs"
            after = self._role(at + 2)
        return before in ("-", "(") and spaced and after in ("end", ")", ",", ";", ".", "and")
