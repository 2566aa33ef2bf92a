"""What the words around a number say about it, part way through a sentence."""

from collections.abc import Callable

from knowledge.catalogue.counting import count_of, is_part_of_a_size
from knowledge.catalogue.lexicon import FORMS, THINGS, Word
from knowledge.catalogue.phrases import Phrase


class Cursor:
    def __init__(
        self, words: list[Word], phrase: Phrase, is_known: Callable[[Word], bool], *, direct: bool
    ) -> None:
        self.words, self.phrase, self.is_known, self.direct = words, phrase, is_known, direct
        self.link = ""  # a preposition that waits for its word

    def _peek(self, at: int) -> Word | None:
        return self.words[at] if 0 <= at < len(self.words) else None

    def _role(self, at: int) -> str:
        """A mark's own text, and "end" outside the sentence."""
        if (word := self._peek(at)) is None:
            return "end"
        return word.role or (word.token.text if word.token.kind == "mark" else "")

    def _is_a_variant(self, at: int) -> bool:
        word = self._peek(at)
        return word is not None and word.token.kind == "word" and word.is_specific

    def _names_something(self) -> bool:
        return any(map(self.is_known, self.phrase.words))

    def _describes(self, at: int) -> bool:
        """The 30 of "6 litres of developer of 30 volumes", whatever a developer is."""
        following, first = self._peek(at + 1), self.phrase.words[0].token
        is_counted = (self.phrase.quantity or 0) > 1 or first.kind == "measure"
        is_counted |= self.link == "of" and self.direct and self.phrase.introduced
        return (
            is_counted
            and not (following and following.is_thing and following.is_plural)
            and count_of(self.words[at]) != 1
        )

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
        if is_part_of_a_size(self.words, at):
            return True
        if (self._role(at - 2), self._role(at - 1)) == ("the", "of") and not word.token.text.isalpha():
            return True  # "la de 15"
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
        if after in ("count", "area"):
            return not self.link
        previous = self.words[at - 1].token
        if before == "count":
            return not (at > 1 and self.words[at - 2].token.kind == "number" and previous.text == "x")
        spaced = previous.start > self.words[max(at - 2, 0)].token.end
        if not after and FORMS in self.words[at + 1].families:  # "socks - 12 packs"
            after = self._role(at + 2)
        return before in ("-", "(") and spaced and after in ("end", ")", ",", ";", ".", "and")
