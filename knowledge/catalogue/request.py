"""A mail made ready for matching: its phrases, those of its subject, and what it names outright."""

from collections.abc import Sequence

from knowledge.catalogue import exact, implied, lexicon, terms, vocabulary
from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.choosing import Result
from knowledge.catalogue.cutting import phrases_in
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.names import read_name
from knowledge.catalogue.phrases import Phrase
from knowledge.models import Product, Shop
from knowledge.text import storable

TEXT_LIMIT = 20_000
SUBJECT_LIMIT = 300
PHRASE_LIMIT = 300


def _spans(sentences: Sequence[str], text: str) -> list[range]:
    flat = text.replace("\n", " ")
    starts = ((flat.find(terms.tidy(sentence)[:60]), len(sentence)) for sentence in sentences)
    return [range(start, start + length) for start, length in starts if start >= 0]


class Request:
    def __init__(
        self,
        text: str,
        language: str,
        *,
        asked: bool = False,
        aside: Sequence[str] = (),
        chatter: Sequence[str] = (),
        subject: str = "",
        earlier: Sequence[Product] = (),
    ) -> None:
        title = terms.tidy(storable(" ".join(subject[:SUBJECT_LIMIT].split())))
        body = terms.tidy(storable(text[:TEXT_LIMIT]))
        self.text = f"{title}\n\n{body}"
        self.shop_language, self.vocabulary = Shop.current().language, vocabulary.current()
        tokens = terms.tokens(self.text)
        self.language = language or lexicon.language_of(tokens, self.shop_language)
        self.skus = exact.skus_in(self.text, numeric=asked and body.strip().isdecimal())
        self.learnt = exact.learnt_in(tokens)

        phrases = self._phrases()
        titled = [
            Place(p, self.words_of(p, p.words), "subject") for p in phrases if p.sentence == 0 and p.words
        ]
        topics = {"aside": _spans(aside, self.text), "chatter": _spans(chatter, self.text)}
        self.body = [
            Place(phrase, self.words_of(phrase, phrase.words), _topic(phrase, topics))
            for phrase in phrases
            if phrase.sentence > 0
        ]
        implied.work_out([place.phrase for place in self.body], self._is_known)
        for place in self.body if asked else ():
            place.phrase.direct = place.phrase.in_request = True
            place.phrase.after, place.phrase.cues = "want", place.phrase.cues | {"want"}
        for phrase in phrases:
            for word in phrase.words:
                self.vocabulary.relate(word, self.language)
            phrase.find_head()
        places = [
            *titled,
            *map(self._recalled, earlier),
            *(place for place in self.body if place.phrase.words),
        ]
        self.candidates = Candidates(places, self.vocabulary, self.shop_language)

    def _phrases(self) -> list[Phrase]:
        masked = list(self.text)
        for start, end in self.skus:  # as one word, so that its digits are no quantity
            masked[start:end] = "z" * (end - start)
        title, _gap, body = "".join(masked).partition("\n\n")
        found = list(phrases_in(title, self.language, self._is_known))
        for phrase in found:
            phrase.sentence = 0
        padded = "\n".rjust(len(title) + 2) + body
        return [*found, *phrases_in(padded, self.language, self._is_known)][:PHRASE_LIMIT]

    def _is_known(self, word: Word) -> bool:
        return self.vocabulary.knows(word) or (word.token.start, word.token.end) in self.skus

    def _recalled(self, product: Product) -> Place:
        name = read_name(product.name, self.shop_language)
        head = next(iter(name.heads), None)
        return Place(Phrase(self.shop_language, -1, name.words, head=head), product.name, "quoted")

    def named_outright(self, place: Place) -> Result | None:
        """By its SKU, or by a name that an approver taught."""
        phrase = place.phrase
        core = phrase.core or phrase.words
        is_asked = not phrase.unwanted and (
            place.topic != "aside" or (phrase.direct and bool(phrase.quantity))
        )
        named = [([word], self.skus.get((word.token.start, word.token.end))) for word in core]
        for (start, end), taught in sorted(self.learnt.items(), key=lambda pair: pair[0][0] - pair[0][1]):
            inside = [word for word in core if start <= word.token.start < end]
            if inside and not any(
                (w.is_thing and not w.is_form) or w.is_specific for w in core if w not in inside
            ):
                named.append((inside, taught))
        for words, product in named:
            if product:
                return Result(
                    [product], fits=True, sure=True, explained=words, asked=is_asked, chance=is_asked
                )
        return None

    def words_of(self, phrase: Phrase, explained: Sequence[Word]) -> str:
        """The customer's words for the thing, without its packaging or a purpose that tells nothing."""
        words = [word for word in phrase.words if not word.in_tail or word in explained] or phrase.words
        if len(words) > 1 and words[0].is_form and words[1].after_of and not words[0].compound:
            words = words[1:]  # "boxes of"
        if not words:
            return ""
        return " ".join(self.text[words[0].token.start : words[-1].token.end].split()).replace("[", "")[:120]


def _topic(phrase: Phrase, topics: dict[str, list[range]]) -> str:
    return next((topic for topic, spans in topics.items() if any(phrase.start in span for span in spans)), "")
