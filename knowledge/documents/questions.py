"""A question as the search sees it: what it needs to find, and the terms that would meet each need."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from knowledge import languages
from knowledge.documents import places
from knowledge.documents.terms import Word, is_extra, is_topic, stem, words_in

NEEDS_LIMIT = 24
TEXT_LIMIT = 1000
# Between these similarities, two words go from unrelated to as good as the same.
UNLIKE, ALIKE = 0.6, 0.9
AS_GOOD = 0.8  # a term this strong stands for the word


@dataclass(frozen=True)
class Question:
    text: str
    language: str
    context: tuple[str, ...] = ()  # what else the mail says, nearest first


@dataclass
class Need:
    """One telling word of a question."""

    word: str
    terms: dict[str, float]  # each with how well it stands for the word, up to 1
    meanings: tuple[str, ...]  # in the glossary
    asked: bool  # false when it comes from the context
    weight: float = 1.0  # grows with how rare it is in the documents
    passages: dict[int, float] = field(default_factory=dict)  # those that meet it, and how well

    @property
    def topic(self) -> bool:
        return bool(self.meanings) and all(map(is_topic, self.meanings))

    @property
    def extra(self) -> bool:
        return bool(self.meanings) and all(map(is_extra, self.meanings))

    @property
    def place(self) -> bool:
        return any(map(places.is_place, self.meanings))

    @property
    def share(self) -> float:
        """Of the weight that its rarity gives it. "Do you accept Pix?" is about Pix, not about accepting."""
        return 0.2 if self.meanings == ("#accept",) else 1.0

    def met_by(self, terms: frozenset[str]) -> float:
        shared = terms.intersection(self.terms)
        return max(map(self.terms.__getitem__, shared)) if shared else 0.0

    def sentences_meeting(self, sentences: Sequence[frozenset[str]]) -> set[int]:
        """A word only alike, as Norte is to Nordeste, counts if the asked word itself is nowhere."""
        strengths = [self.met_by(terms) for terms in sentences]
        exactly = (1.0 in strengths or not self.asked) and not self.place
        enough = 1.0 if exactly else AS_GOOD
        return {at for at, strength in enumerate(strengths) if strength >= enough}

    def add_alike(self, similarities: dict[str, float]) -> None:
        """Words of the documents that the encoder puts close, which is what bridges a trade's own terms."""
        for word, similarity in similarities.items():
            strength = 0.9 * min(1.0, (similarity - UNLIKE) / (ALIKE - UNLIKE))
            if strength > 0:
                for term in _stems(word):
                    self.terms[term] = max(strength, self.terms.get(term, 0.0))


def needs_of(question: Question) -> list[Need]:
    needs: dict[tuple[str, ...], Need] = {}
    for text in (question.text, *question.context):
        for word in words_in(text[:TEXT_LIMIT], question.language):
            needs.setdefault(word.meanings or word.stems, _need(word, asked=text == question.text))
    return list(needs.values())[:NEEDS_LIMIT]


def _need(word: Word, *, asked: bool) -> Need:
    terms = dict.fromkeys(word.meanings, 1.0)
    for meaning in word.meanings:
        if places.is_local(meaning):
            terms |= {term: 0.9 for name in places.regions_around(meaning) for term in _stems(name)}
        elif places.is_place(meaning):
            terms |= dict.fromkeys(places.regions_of(meaning), 0.9) | {"#abroad": 0.6, "#country": 0.5}
        terms = NEAR_MEANINGS.get(meaning, {}) | terms
    if word.stems and " " not in word.text:
        # Names and borrowed words are spelt alike in every language, but stemmed differently.
        terms |= dict.fromkeys(word.stems if word.meanings else _stems(word.text), 1.0)
    return Need(word.text, terms, word.meanings, asked)


def _stems(word: str) -> set[str]:
    return {stem(word, code) for code in languages.CODES}


# A passage about one of these may well answer a question about the key.
NEAR_MEANINGS: dict[str, dict[str, float]] = {
    "#payment": {
        "#card": 0.7,
        "#transfer": 0.7,
        "#instalments": 0.7,
        "#cash": 0.7,
        "#price": 0.5,
        "#free": 0.5,
    },
    "#trade_in": {"#second_hand": 0.7},
    "#second_hand": {"#trade_in": 0.7},
    "#rental": {"#loan": 0.6},
    "#loan": {"#rental": 0.6},
    "#abroad": {"#country": 0.6},
    "#price": {"#free": 0.9, "#percent": 0.6},
    "#free": {"#price": 0.5},
    "#discount": {"#percent": 0.7, "#volume": 0.6},
    "#late_fee": {"#interest": 0.6},
    "#instalments": {"#split": 0.6},
    "#split": {"#instalments": 0.7},
    "#warranty": {"#cover": 0.4},
    "#cover": {"#warranty": 0.6},
    "#customs": {"#tax": 0.6},
    "#return": {"#withdrawal": 0.8, "#exchange": 0.6, "#refund": 0.5},
    "#withdrawal": {"#return": 0.7, "#cancel": 0.5},
    "#exchange": {"#return": 0.5},
    "#refund": {"#return": 0.6},
    "#cancel": {"#withdrawal": 0.7},
    "#damage": {"#defect": 0.6, "#accident": 0.6},
    "#defect": {"#damage": 0.6, "#warranty": 0.6},
    "#accident": {"#damage": 0.6},
    "#repair": {"#warranty": 0.4},
    "#arrival": {"#shipping": 0.8},
    "#volume": {"#business": 0.5},
    "#reseller": {"#volume": 0.7, "#business": 0.5},
    "#debit": {"#card": 0.6},
    "#address": {"#location": 0.8},
    "#location": {"#address": 0.5},
    "#branch": {"#location": 0.6},
    "#holiday": {"#christmas": 0.7, "#easter": 0.7},
    "#christmas": {"#holiday": 0.7},
    "#easter": {"#holiday": 0.7},
    "#tax": {"#customs": 0.8},
    "#dispatch": {"#shipping": 0.6},
    "#express": {"#same_day": 0.6},
    "#reserve": {"#keep": 0.6},
    "#sale": {"#discount": 0.6, "#marketing": 0.6},
    "#store_credit": {"#gift_card": 0.6, "#coupon": 0.6},
}
