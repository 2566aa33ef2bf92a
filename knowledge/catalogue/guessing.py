"""Looks a phrase up as it stands, and then by ever looser readings of it."""

from dataclasses import dataclass, replace

from knowledge.catalogue import lexicon
from knowledge.catalogue.fitting import read_name
from knowledge.catalogue.lexicon import FORMS, Word
from knowledge.catalogue.lookup import Result, look_up
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.vocabulary import BY_MEANING, Vocabulary, with_the_root_of

OFFERED_FROM, QUOTED_FROM = 0.5, 0.75


@dataclass
class Guesser:
    text: str
    terms: set[str]  # of the whole mail, with its subject
    vocabulary: Vocabulary
    shop_language: str

    def search(self, phrase: Phrase, head: Word | None, *, pointed: bool) -> Result:
        """`pointed`: the phrase is plainly what is being asked for, so a guess is worth making."""
        if head is None and not any(w.token.kind == "code" or FORMS in w.families for w in phrase.core):
            return Result()
        if head and head.is_unknown and not self.vocabulary.terms_for(head) and not pointed:
            head = next((word for word in phrase.core if self.vocabulary.knows(word)), head)
        result = self._look_up(phrase.words, head)
        if pointed and head and head.is_thing and (not result.products or result.by_detail):
            result = self._by_kind(phrase, head) or result
        if result.fits and len(result.products) > 1:
            result = self._by_root(phrase, head, result) or result
        if pointed and not (result.fits and len(result.products) == 1):
            result = self._by_meaning(phrase, head) or result
        if not result.products and head and head.is_unknown:
            # The unknown word may be a brand or a verb, and the rest still names something.
            known = next((w for w in phrase.core if w is not head and self.vocabulary.knows(w)), None)
            if known:
                result = self._look_up(phrase.words, known)
                result.fits, result.sure = result.fits and not known.is_thing, False
        return result

    def _look_up(self, words: list[Word], head: Word | None) -> Result:
        return look_up(words, head, self.vocabulary, self.shop_language)

    def _by_kind(self, phrase: Phrase, head: Word) -> Result | None:
        """A spoon may be a teaspoon. That a stockpot is the shop's "pan", something else must bear out."""
        meanings, kinds = head.compound or head.meanings, lexicon.kinds()
        compounds = [] if head.compound else lexicon.compounds(phrase.language).get(head.token.term, [])
        likely = [kinds.get(meaning, frozenset()) for meaning in meanings]
        likely += [meant for key, meant in compounds if self.terms.issuperset(key)]
        possible = [frozenset({general}) for general, narrower in kinds.items() if narrower & meanings]
        others = [
            w for w in phrase.words if w is not head and not (w.compound and w.compound == head.compound)
        ]
        telling = [word for word in others if not word.in_tail and FORMS not in word.families]
        possible += [meant for _key, meant in compounds if telling]
        for guesses in (likely, possible):
            stand_in = replace(
                head, meanings=frozenset().union(*guesses), compound=frozenset(), span=1, alike={}
            )
            if not stand_in.is_thing:
                continue
            result = self._look_up([stand_in, *others], stand_in)
            if result.products and not result.by_detail:
                agrees = all(word in result.explained for word in telling if not word.is_unknown)
                is_borne_out = any(word in result.explained for word in telling)
                result.fits &= agrees and (guesses is likely or is_borne_out)
                result.sure = False
                head.meanings, head.compound = head.meanings | stand_in.meanings, frozenset()
                return result
        return None

    def _by_meaning(self, phrase: Phrase, head: Word | None) -> Result | None:
        words = [word for word in phrase.words if word.token.kind == "word" and len(word.token.text) > 3]
        if not (strange := [word for word in words if not self.vocabulary.terms_for(word)]):
            return None
        self.vocabulary.relate_by_meaning(strange, self.text)
        if not any(word.alike for word in strange):
            return None
        result = self._look_up(phrase.words, head)
        if head and head in strange and BY_MEANING in head.alike.values() and result.products:
            # The encoder misjudges single words, so the whole phrase must resemble the whole name too.
            resemblance = self._resemblance(phrase, result.products[0].name)
            if resemblance < OFFERED_FROM:
                head.alike = {}
                return None
            result.fits &= resemblance >= QUOTED_FROM and not head.is_thing
        return result

    def _resemblance(self, phrase: Phrase, name: str) -> float:
        from knowledge.encoder import encode

        asked = self.text[phrase.words[0].token.start : phrase.words[-1].token.end]
        one, other = encode([asked.lower(), name.lower()])
        return float(one @ other)

    def _by_root(self, phrase: Phrase, head: Word | None, tied: Result) -> Result | None:
        """Among products that fit alike, the first letters of a word may choose: "Iberian", "ibérico"."""
        names = (read_name(product.name, self.shop_language) for product in tied.products)
        named = {word.token.term for name in names for word in name.words if word.is_unknown}
        loose = [word for word in phrase.words if word is not head and word not in tied.explained]
        for word in loose:
            word.alike |= dict.fromkeys(with_the_root_of(word.token.term, named), BY_MEANING)
        return self._look_up(phrase.words, head) if any(word.alike.keys() & named for word in loose) else None
