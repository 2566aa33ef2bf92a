"""A mail as the rules read it: its sentences, their words and their phrases."""

from collections.abc import Sequence
from functools import cached_property

from knowledge.catalogue import exact, implied, lexicon, lookup, terms, vocabulary
from knowledge.catalogue.cutting import Cut, cut
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.phrases import Phrase
from knowledge.models import Product, Shop
from knowledge.text import storable

TEXT_LIMIT = 20_000
SUBJECT_LIMIT = 300
PHRASE_LIMIT = 300
PHRASES_LOOKED_UP = 3


class Parsed:
    """With `asked`, the text is a search, all of which is a request.

    `sentences` are the classifier's, which the encoder still remembers, each with its topic: "aside" if it is
    about something else than goods, "chatter" if it seems to be about nothing, and otherwise "".
    """

    def __init__(
        self,
        text: str,
        language: str = "",
        *,
        asked: bool = False,
        sentences: Sequence[tuple[str, str]] = (),
        subject: str = "",
    ) -> None:
        title = terms.tidy(storable(" ".join(subject[:SUBJECT_LIMIT].split())))
        body = terms.tidy(storable(text[:TEXT_LIMIT]))
        self.text, self.body_start, self.asked = f"{title}\n\n{body}", len(title) + 2, asked
        self.shop_language, self.vocabulary = Shop.current().language, vocabulary.current()
        tokens = terms.tokens(self.text)
        self.language = language or lexicon.language_of(tokens, self.shop_language)
        self.skus = exact.skus_in(self.text, numeric=asked and body.strip().isdecimal())
        self.learnt = exact.learnt_in(tokens)
        self.sentences = [sentence for sentence, _topic in sentences]
        self._topics = [(self._span_of(sentence), topic) for sentence, topic in sentences if topic]

        self.subject, self.body = self._cuts()
        implied.work_out(phrases_of(self.body), self._is_known)
        for phrase in phrases_of(self.subject):
            phrase.sentence = 0
        for phrase in phrases_of(self.body) if asked else ():
            phrase.direct = phrase.in_request = True
            phrase.after, phrase.cues = "want", phrase.cues | {"want"}
        for phrase in phrases_of([*self.subject, *self.body]):
            for word in phrase.words:
                self.vocabulary.relate(word, self.language)
            phrase.find_head()

    @cached_property
    def matching(self) -> list[Product] | None:
        """Every product that has a word of the mail, unless they are too many."""
        words = (
            [word for word in sentence.words if word.is_telling] for sentence in (*self.subject, *self.body)
        )
        return lookup.having_any(group for own in words for group in lookup.groups_of(own, self.vocabulary))

    @property
    def touched(self) -> list[Product]:
        """The same, or in a large catalogue those that best fit what the mail seems to ask for."""
        if self.matching is not None:
            return self.matching
        known = [p for p in phrases_of([*self.body, *self.subject]) if any(map(self._is_known, p.words))]
        likeliest = sorted(known, key=lambda phrase: not phrase.direct)[:PHRASES_LOOKED_UP]
        return [
            p
            for phrase in likeliest
            for p in lookup.having_most(lookup.groups_of(phrase.words, self.vocabulary))
        ]

    def topic_at(self, position: int) -> str:
        return next((topic for span, topic in self._topics if position in span), "")

    def _span_of(self, sentence: str) -> range:
        start = self.text.replace("\n", " ").find(terms.tidy(sentence)[:60])
        return range(start, start + len(sentence)) if start >= 0 else range(0)

    def _cuts(self) -> tuple[list[Cut], list[Cut]]:
        masked = list(self.text)
        for start, end in self.skus:  # as one word, so that its digits are no quantity
            masked[start:end] = "z" * (end - start)
        title, _gap, body = "".join(masked).partition("\n\n")
        read, room = [], PHRASE_LIMIT
        for sentence in cut("\n".rjust(self.body_start) + body, self.language, self._is_known):
            del sentence.phrases[room:]
            read.append(sentence)
            if not (room := room - len(sentence.phrases)):
                break
        return list(cut(title, self.language, self._is_known)), read

    def _is_known(self, word: Word) -> bool:
        return self.vocabulary.knows(word) or (word.token.start, word.token.end) in self.skus


def phrases_of(sentences: Sequence[Cut]) -> list[Phrase]:
    return [phrase for sentence in sentences for phrase in sentence.phrases]


def words_of(sentences: Sequence[Cut]) -> list[Word]:
    return [word for sentence in sentences for word in sentence.words]
