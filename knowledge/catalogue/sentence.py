"""Finds the phrases of one sentence."""

from collections.abc import Callable

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.counting import count_of, is_a_year, is_labelled, is_plainly_no_count
from knowledge.catalogue.cursor import Cursor
from knowledge.catalogue.lexicon import FORMS, THINGS, Word
from knowledge.catalogue.phrases import WORD_LIMIT, Phrase, with_afterthoughts

_INSIDE_NAMES = ("-", "/", ".", '"', "'", "“", "«", "»", "(", ")", "*")
_IN_DESCRIPTIONS = (
    "",
    "stop",
    "the",
    "a",
    "mine",
    "those",
    "of",
    "with",
    "without",
    "which",
    "filler",
    "instead",
    "when",
    "per",
    "period",
    "spec",
    "-",
)
_BEFORE_NOUNS = ("", "the", "a", "those", "of", "filler", "count")


class Sentence(Cursor):
    """Reads words from left to right, remembering what governs the phrase at hand."""

    def __init__(
        self, words: list[Word], language: str, number: int, is_known: Callable[[Word], bool], *, listed: bool
    ) -> None:
        super().__init__(words, Phrase(language, number), is_known, direct=listed)
        self.language, self.number = language, number
        self.found: list[Phrase] = []
        self.asking = listed or any(word.role == "want" for word in words)
        self.mood = ""  # "refuse" or "own" while one lasts; "instead" or "mine" for one phrase
        self.mood_began = self.clause_began = 0
        self.tail = self.indefinite = self.supposing = self.correcting = False
        self.describing = False  # in "a lamp that clips onto the desk", after "that"
        self.for_each: Word | None = None  # "each room needs"
        self.cues: set[str] = set()

    def phrases(self) -> list[Phrase]:
        cues = lexicon.grammar(self.language).cues
        for at, word in enumerate(self.words):
            if word.role and self._is_a_noun(at):
                word.role = ""
            self.cues |= {word.role, cues.get(word.token.text, "")}
            if self.describing and self._is_description(at):
                if not word.role and word.token.kind != "mark":
                    self._add(word)
            elif word.role:
                self._function_word(at)
            elif word.token.kind == "mark":
                self._mark(at)
            elif word.token.kind == "number":
                self._number(at)
            else:
                self._add(word)
            if not (self.phrase.words or self.phrase.quantity) and self._role(at) not in _BEFORE_NOUNS:
                self.phrase.after = self._role(at)
        self._end_clause()
        return with_afterthoughts(self.found)

    def _is_description(self, at: int) -> bool:
        role, following = self._role(at), self._peek(at + 1)
        if role == "and":
            self.describing = self._role(at + 1) not in ("a", "the") and not (
                following and following.token.number
            )
        elif self.words[at].token.kind == "number":
            self.describing = "count" not in (self._role(at - 1), self._role(at + 1))
        else:
            self.describing = role in _IN_DESCRIPTIONS
        if not self.describing and role != "for_each":
            self._close()
        return self.describing

    def _is_a_noun(self, at: int) -> bool:
        """A function word inside a name: the A of USB-A, the "out" of pull-out."""
        word, before, after = self.words[at], self._peek(at - 1), self._peek(at + 1)
        if word.role == "label" and THINGS in word.families:  # "fone" is also a headset
            return not (after and (after.token.number or after.token.kind == "mark"))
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
            phrase.per, phrase.supposed, phrase.corrects = self.for_each, self.supposing, self.correcting
            self.found.append(phrase)
            self.mood = "" if self.mood in ("instead", "mine") else self.mood
        self.phrase, self.link = Phrase(self.language, self.number), ""
        self.tail = self.indefinite = self.describing = False

    def _end_clause(self) -> None:
        self._close()
        if (
            self.mood in ("refuse", "instead", "own")
            and self.mood_began == len(self.found) > self.clause_began
        ):
            last = self.found[-1]  # "the helmet I don't need", "gloves I already have"
            last.unwanted, last.refused = True, self.mood != "own"
        for phrase in self.found[self.clause_began :]:
            phrase.cues = frozenset(self.cues)
        self.mood, self.clause_began, self.cues = "", len(self.found), set()

    def _add(self, word: Word) -> None:
        if self.link and self._is_loose() and all(known.is_unknown for known in self.phrase.words):
            self._close()
        word.in_tail = self.tail
        word.after_of, word.after_with, word.lacking = (self.link == to for to in ("of", "with", "without"))
        self.link = ""
        self.phrase.start = self.phrase.start or word.token.start
        if len(self.phrase.words) < WORD_LIMIT:
            self.phrase.words.append(word)

    def _is_loose(self) -> bool:
        """The words so far may be an unknown verb, which is no part of its object."""
        return not (self._names_something() or self.phrase.quantity or self.phrase.introduced)

    def _function_word(self, at: int) -> None:
        role, phrase = self.words[at].role, self.phrase
        if self._opens_a_description(at):
            self.describing = self.tail = phrase.introduced = True
        elif role == "without" and not (phrase.words or phrase.quantity):
            self._boundary("instead", "")
        elif role in ("of", "with", "without"):
            if phrase.words:
                self.link = role
                self.tail = self.tail or role != "of"
            elif role == "of" and (phrase.introduced or phrase.after == ","):
                phrase.refers_back = phrase.refers_back or not phrase.quantity  # "la de nogal"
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
            if phrase.half:
                self._close()
            self.phrase.half = True
        elif role in ("cheapest", "smallest", "largest"):
            phrase.prefers = role
        elif role == "count":
            phrase.refers_back = phrase.refers_back or bool(phrase.quantity and not phrase.words)
        elif role == "area":
            phrase.is_area = True
        elif role == "spec":
            self._add(self.words[at])
        elif role in ("filler", "naming"):
            phrase.plain |= self.words[at].is_plain
            if phrase.words and self.words[at].meanings:
                self.link = self.link or "of"
        elif role == "label" and phrase.words and self.words[at].token.text in ("nº", "#", "no", "numero"):
            self.words[at].role = "filler"  # brush no. 8
        elif role == "and" and self.mood == "instead" and phrase.words and self._is_a_variant(at + 1):
            self._boundary("instead", "")  # "rather than black or brown"
        else:
            self._boundary(role, self._role(at + 1))

    def _opens_a_description(self, at: int) -> bool:
        phrase, role = self.phrase, self._role(at)
        if (
            not self.direct
            or self.mood
            or (phrase.words and not (phrase.quantity or phrase.introduced or self._names_something()))
        ):
            return False
        if role == "something":
            return self._role(at + 1) in ("which", "with", "stop", "of", "the", "")
        follows_a_noun = (
            bool(phrase.words or phrase.quantity) and not self._role(at - 1) and not self._is_loose()
        )
        is_relative = role == "which" or (
            role == "the"
            and self.words[at].token.text == lexicon.grammar(self.language).that
            and follows_a_noun
        )
        return is_relative and bool(phrase.words or phrase.introduced or phrase.quantity)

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
        elif mark not in _INSIDE_NAMES or self._ends_a_word(at):
            self._close()

    def _ends_a_word(self, at: int) -> bool:
        """A full stop after a function word is no abbreviation's."""
        return self.words[at].token.text == "." and self._role(at - 1) in ("those", "stop")

    def _number(self, at: int) -> None:
        word, phrase = self.words[at], self.phrase
        count, is_spelled = count_of(word), word.token.text.isalpha()
        word.never_counts = is_plainly_no_count(self.words, at)
        if self._role(at + 1) == "period" and self.link == "of" and self._names_something():
            self.tail = True  # "porto de 10 anos"
            self._add(word)
        elif is_labelled(self.words, at):
            self._close()
        elif is_a_year(word) and self._role(at + 1) not in ("", "count", "of") and not phrase.words:
            return
        elif (
            count == 1
            and phrase.words
            and self._role(at + 1) == "of"
            and self._role(at + 2) in ("the", "those")
        ):
            self._close()  # "she suggested one of those blankets"
            self._number(at)
        elif count is None or self._is_specification(at):
            self._add(word)
        elif self.tail and self._role(at - 1) == "mine" and not self._is_loose():
            phrase.owned = count
        elif not phrase.words and phrase.quantity and count in (1, phrase.quantity) and is_spelled:
            return  # "30 (thirty)"
        elif not phrase.words and (phrase.quantity or self.indefinite):
            self._add(word)
        elif not phrase.words:
            phrase.quantity, phrase.counted_by, phrase.start = count, word, word.token.start
        elif self._is_trailing_quantity(at) and (not phrase.quantity or self._role(at - 1) == "count"):
            phrase.quantity, phrase.counted_by = count, word
            if (pack := self._peek(at + 1)) and FORMS in pack.families:
                pack.role, phrase.in_packs = "count", True
        elif self.link and self._role(at + 1) and not is_spelled and self._is_packaging():
            self._add(word)  # "three pairs in 42"
        elif is_spelled and count == 1 and self.link and self._names_something() and self.mood != "mine":
            self.tail = True  # an article, in the languages where it is "one"
        elif is_spelled and count == 1 and not self.link and self._role(at + 1):
            return  # "the blue one"
        elif not (self._names_something() or self._describes(at)) or self._starts_another(at):
            self._close()
            self._number(at)
        else:
            following = self._peek(at + 1)
            if self.tail and self.link and following and following.is_unknown and following.is_plural:
                phrase.owned = count  # "vests for 45 volunteers"
            self._add(word)
