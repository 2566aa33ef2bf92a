"""Which products a text asks about, and how many of each."""

from collections.abc import Sequence
from dataclasses import replace

from knowledge.catalogue import exact, implied, lexicon, sizes, terms, vocabulary
from knowledge.catalogue.fitting import head_of, is_specific, read_name
from knowledge.catalogue.guessing import Guesser
from knowledge.catalogue.lexicon import FORMS, Word
from knowledge.catalogue.lookup import Result, look_up
from knowledge.catalogue.phrases import Phrase, phrases_in
from knowledge.catalogue.tally import Mention, Tally
from knowledge.models import Product, Shop
from knowledge.text import storable

__all__ = ["Mention", "mentions"]

TEXT_LIMIT = 20_000
SUBJECT_LIMIT = 300
LOOKUP_LIMIT = 150


def mentions(
    text: str,
    *,
    asked: bool = False,
    language: str = "",
    earlier: Sequence[Product] = (),
    aside: Sequence[str] = (),
    chatter: Sequence[str] = (),
    subject: str = "",
) -> list[Mention]:
    """Read a mail, or with `asked` a search, all of which is a request.

    `earlier` is what our last reply quoted, `aside` are the sentences that are about something else,
    and `chatter` those that seem to be about nothing, in which only a plain request counts.
    """
    reader = _Reader(text, language, asked=asked, aside=aside, chatter=chatter, subject=subject)
    context = [reader.recall(product) for product in earlier]
    found = reader.read(context)
    if subject and not earlier and all(mention.incidental or not mention.products for mention in found):
        titled = [m for m in _Reader(subject, reader.language, asked=True).read([]) if m.products and m.fits]
        if titled and (not found or all(mention.products for mention in found)):
            found = _Reader(text, reader.language, aside=aside, chatter=chatter).read(titled) or titled
    elif subject and not earlier and any(len(mention.products) > 1 for mention in found):
        _narrow(found, _Reader(subject, reader.language, asked=True).read([]))
    return found


def _narrow(found: list[Mention], titled: list[Mention]) -> None:
    """The subject may say which one: "27-inch monitor", and then "how much are 3 monitors?"."""
    for mention in found:
        named = [other.products[0] for other in titled if other.fits and len(other.products) == 1]
        if mention.fits and len(among := [product for product in named if product in mention.products]) == 1:
            mention.products = among


def _preference(phrase: Phrase, explained: Sequence[Word] = ()) -> str:
    """Words like "the big one" choose by size, unless the products have a size of that name."""
    meanings = (meaning for word in phrase.core if word not in explained for meaning in word.meanings)
    return phrase.prefers or next(
        (sizes.WORDS[meaning] for meaning in meanings if meaning in sizes.WORDS), ""
    )


def _is_packed_variant(phrase: Phrase) -> bool:
    """Like "two bags of the 3 kg", it names a size and a pack but no product."""
    described = [word for word in phrase.core if FORMS not in word.families]
    return bool(described) and not any(word.is_thing or word.is_unknown for word in described)


def _places(sentences: Sequence[str], text: str) -> list[range]:
    flat = text.replace("\n", " ")
    starts = ((flat.find(terms.tidy(sentence)[:60]), len(sentence)) for sentence in sentences)
    return [range(start, start + length) for start, length in starts if start >= 0]


class _Reader(Tally):
    def __init__(
        self,
        text: str,
        language: str,
        *,
        asked: bool = False,
        aside: Sequence[str] = (),
        chatter: Sequence[str] = (),
        subject: str = "",
    ) -> None:
        super().__init__()
        self.text = terms.tidy(storable(text[:TEXT_LIMIT]))
        self.asked, self.shop_language, self.vocabulary = asked, Shop.current().language, vocabulary.current()
        tokens = terms.tokens(self.text)
        self.language = language or lexicon.language_of(tokens, self.shop_language)
        self.skus = exact.skus_in(self.text, numeric=asked and self.text.strip().isdecimal())
        self.learnt = exact.learnt_in(tokens)
        self.aside, self.chatter = _places(aside, self.text), _places(chatter, self.text)
        said = {token.term for token in (*tokens, *terms.tokens(terms.tidy(subject[:SUBJECT_LIMIT])))}
        self.guesser = Guesser(self.text, said, self.vocabulary, self.shop_language)
        self.waiting: Phrase | None = None  # a quantity or a variant that came before its product

    def recall(self, product: Product) -> Mention:
        name = read_name(product.name, self.shop_language)
        kind = [replace(word) for word in name.words if word in name.heads]
        return Mention(product.name, None, [product], kind=kind)

    def read(self, context: list[Mention]) -> list[Mention]:
        self.context = context
        masked = list(self.text)
        for start, end in self.skus:  # as one word, so that its digits are no quantity
            masked[start:end] = "z" * (end - start)
        phrases = list(phrases_in("".join(masked), self.language, self._is_known))[: 10 * LOOKUP_LIMIT]
        implied.work_out(phrases, self._is_known)
        for phrase in phrases:
            if len(self.found) < LOOKUP_LIMIT:
                self._take(phrase)
        for mention in self.found:
            if mention.implied and not mention.quantity:
                mention.quantity, mention.sure = mention.implied, False
        if any(not mention.incidental for mention in self.found):
            return [mention for mention in self.found if not mention.incidental]
        return self.found

    def _is_known(self, word: Word) -> bool:
        return self.vocabulary.knows(word) or (word.token.start, word.token.end) in self.skus

    def _is_aside(self, phrase: Phrase) -> bool:
        return any(phrase.start in span for span in self.aside)

    def _is_off_topic(self, phrase: Phrase) -> bool:
        return self._is_aside(phrase) or any(phrase.start in span for span in self.chatter)

    def _take(self, phrase: Phrase) -> None:
        if phrase.unwanted and not (phrase.refused and (self.found or self.context)):
            return
        only_packaging = all(
            FORMS in word.families or word.meanings & sizes.WORDS.keys() for word in phrase.words
        )
        if only_packaging and (phrase.introduced or phrase.prefers) and self._follows(phrase):
            self.found[-1].products = sizes.preferred(self.found[-1].products, _preference(phrase))
        if not phrase.words:
            self._count(phrase)
            return
        for word in phrase.words:
            self.vocabulary.relate(word, self.language)
        head = head_of(phrase.core, self.language, delimited=bool(phrase.quantity or phrase.introduced))
        if result := self._named_outright(phrase):
            self._record(phrase, result, phrase.core)
        elif self._is_only_packaging(phrase) or self._is_only_a_count(phrase):
            phrase.refers_back = True
            self._count(phrase)
        elif (head and head.is_thing and not _is_packed_variant(phrase)) or not self._continues(phrase):
            result = self.guesser.search(phrase, head, pointed=self._is_pointed(phrase))
            self._record(phrase, result, phrase.core, head)

    def _is_only_a_count(self, phrase: Phrase) -> bool:
        """After a number, a singular word that nobody knows is a verb: "umas 30 dariam"."""
        if (phrase.quantity or 0) < 2 or not self._follows(phrase) or self.found[-1].quantity:
            return False
        return phrase.introduced and all(
            word.is_unknown and not word.is_plural and not self.vocabulary.terms_for(word)
            for word in phrase.words
        )

    def _is_only_packaging(self, phrase: Phrase) -> bool:
        """As in "six bottles", after the oil was named, in a shop that sells no bottles as such."""
        if not (phrase.quantity and phrase.core):
            return False
        if not all(FORMS in word.families for word in phrase.core):
            return False
        result = look_up(phrase.core, phrase.core[0], self.vocabulary, self.shop_language)
        if not (self.found or self.context):
            return not (result.sure or self.asked or any(word.is_thing for word in phrase.words[1:]))
        return not result.sure or not self.found or self.found[-1].quantity is None

    def _named_outright(self, phrase: Phrase) -> Result | None:
        core = phrase.core or phrase.words
        for word in core:
            if product := self.skus.get((word.token.start, word.token.end)):
                return Result([product], fits=True, sure=True, explained=[word])
        for (start, end), product in sorted(self.learnt.items(), key=lambda pair: pair[0][0] - pair[0][1]):
            inside = [word for word in core if start <= word.token.start < end]
            if inside and not any(word.is_thing or is_specific(word) for word in core if word not in inside):
                return Result([product], fits=True, sure=True, explained=inside)
        return None

    def _is_pointed(self, phrase: Phrase) -> bool:
        """Plainly the thing that is being asked for."""
        if self.asked:
            return True
        if self._is_aside(phrase):
            return phrase.direct and bool(phrase.quantity)
        return phrase.direct or (phrase.quantity or 0) > 1

    def _continues(self, phrase: Phrase) -> bool:
        """Phrases like "three of the 5 m ones" and "in blue" name a variant of what was named before."""
        for previous in [*reversed(self.found), *self.context][:4]:
            is_elsewhere = self._is_aside(phrase) and previous.sentence != phrase.sentence
            if not previous.kind or (is_elsewhere and not phrase.quantity):
                continue
            words = [*previous.kind, *phrase.words, *previous.kept_by(phrase.words)]
            core = [word for word in phrase.core if FORMS not in word.families] or phrase.core
            telling = [word for word in core if not word.is_unknown or self.vocabulary.terms_for(word)]
            if not telling or (previous.sentence != phrase.sentence and len(telling) < len(core)):
                continue
            head = next((word for word in previous.kind if word.is_thing), previous.kind[0])
            result = look_up(words, head, self.vocabulary, self.shop_language)
            if result.fits and all(word in result.explained for word in telling):
                self._refine(previous, phrase, result)
                return True
            if self._is_an_amount_of(previous, phrase):
                return True
            is_variant = all(is_specific(word) and word.token.kind != "number" for word in phrase.core)
            is_asked = previous.sentence == phrase.sentence or phrase.in_request
            if result.products and not result.fits and is_variant and is_asked and not phrase.unwanted:
                self._refine(previous, phrase, result)
                return True
        if phrase.core and all(is_specific(word) and word.token.kind != "code" for word in phrase.core):
            self.waiting = phrase
            return True
        return False

    def _is_an_amount_of(self, previous: Mention, phrase: Phrase) -> bool:
        """A weight or volume by itself, as in "send 15 kilos", counts what was named before."""
        amount = phrase.words[0].token
        if not phrase.direct or phrase.introduced or phrase.quantity or phrase.unwanted or previous.quantity:
            return False
        if len(phrase.words) > 1 or amount.dimension not in ("g", "ml") or previous not in self.found:
            return False
        if not (previous.fits and (packs := sizes.packs_for(amount, previous.products))):
            return False
        previous.products, previous.quantity = [packs[0]], packs[1]
        previous.sure = previous.incidental = False
        return True

    def _refine(self, previous: Mention, phrase: Phrase, result: Result) -> None:
        narrows = previous.fits and set(result.products) <= set(previous.products)
        if previous in self.found and narrows and len(previous.products) > 1 and not phrase.unwanted:
            self.found.remove(previous)
            phrase.quantity = phrase.quantity or previous.quantity
            phrase.direct = phrase.direct or not previous.incidental
            phrase.owned = phrase.owned or previous.implied
        phrase.direct = phrase.direct or phrase.in_request or previous in self.context
        self._record(phrase, result, previous.kind)

    def _count(self, phrase: Phrase) -> None:
        """A quantity by itself belongs to what was last named: "make it 8", "2 of each"."""
        if phrase.unwanted or not (
            phrase.refers_back or phrase.each or phrase.in_request or self._follows(phrase)
        ):
            return
        if self._is_aside(phrase) and not (
            phrase.quantity and (phrase.refers_back or phrase.direct or phrase.each)
        ):
            return
        named = [mention for mention in self.found if mention.products]
        if not named and self.context and (phrase.quantity or phrase.in_request):
            self.found += (named := [replace(mention) for mention in self.context])
            if len(named) > 1 and phrase.quantity and not phrase.each:
                self.found[-len(named) :] = named = [
                    Mention(self._words(phrase), None, [mention.products[0] for mention in named])
                ]
            for mention in named:
                mention.quantity = phrase.quantity or mention.quantity
        elif not named:
            self.waiting = phrase if phrase.quantity else self.waiting
        elif phrase.quantity:
            for mention in [m for m in named if not m.quantity] if phrase.each else named[-1:]:
                corrects = mention.quantity == 1 or (phrase.direct and not phrase.supposed)
                if not mention.quantity or (phrase.quantity > 1 and corrects):
                    mention.quantity, mention.incidental = phrase.quantity, False

    def _follows(self, phrase: Phrase) -> bool:
        return bool(self.found) and phrase.sentence - self.found[-1].sentence <= 1

    def _words(self, phrase: Phrase, explained: Sequence[Word] = ()) -> str:
        words = [word for word in phrase.words if not word.in_tail or word in explained] or phrase.words
        if len(words) > 1 and FORMS in words[0].families and words[1].after_of and not words[0].compound:
            words = words[1:]  # "boxes of"
        if not words:
            return str(phrase.quantity)
        return " ".join(self.text[words[0].token.start : words[-1].token.end].split()).replace("[", "")[:120]

    def _record(self, phrase: Phrase, result: Result, kind: list[Word], head: Word | None = None) -> None:
        if phrase.unwanted:
            self.withdraw(result)
            return
        pointed = self._is_pointed(phrase)
        if not result.fits and head and not (head.is_thing or self.vocabulary.knows(head)):
            result = Result()  # what lies near a guess is not worth offering
        if result.products:
            is_plain = result.fits and not result.by_detail
            if not (is_plain or pointed or (phrase.in_request and not self._is_off_topic(phrase))):
                return
        elif not (pointed and self._is_a_product(phrase, head)):
            return
        mention = Mention(
            self._words(phrase, result.explained),
            phrase.quantity,
            sizes.preferred(result.products, _preference(phrase, result.explained)),
            fits=result.fits,
            sure=result.sure,
            kind=[word for word in kind if not is_specific(word) and word in (*result.explained, head)],
            variant=[word for word in result.explained if word.token.kind == "word" and is_specific(word)],
            sentence=phrase.sentence,
            incidental=not pointed
            and (self._is_off_topic(phrase) or not (phrase.in_request or phrase.quantity)),
        )
        self._by_amount(phrase, mention, head)
        if (head is None or head.is_plural) and not any(
            w.token.number == str(phrase.owned) for w in result.explained
        ):
            mention.implied = phrase.owned
        if mention.products and implied.is_two(
            phrase, read_name(mention.products[0].name, self.shop_language).words
        ):
            mention.quantity, mention.sure = 2, False
        waiting, self.waiting = self.waiting, None
        if waiting and not waiting.words and not mention.quantity and (waiting.refers_back or waiting.each):
            mention.quantity = waiting.quantity
        elif waiting and waiting.words and waiting.sentence == phrase.sentence and mention.kind:
            result = look_up([*waiting.words, *mention.kind], head, self.vocabulary, self.shop_language)
            if result.fits and len(result.products) == 1 and waiting.words[0] in result.explained:
                self.add(replace(mention, quantity=waiting.quantity, products=result.products, fits=True))
        self.add(mention)

    def _is_a_product(self, phrase: Phrase, head: Word | None) -> bool:
        """Worth saying that we do not carry it. An unknown word could be anything."""
        if head is None or head.guessed:
            return False
        is_plain_request = phrase.direct and not self._is_off_topic(phrase)
        is_counted = (phrase.quantity or 0) > 1 and head.is_plural
        is_likely = is_plain_request and len(head.token.text) > 3 and (is_counted or not self.found)
        return head.is_thing or self.asked or is_likely

    def _by_amount(self, phrase: Phrase, mention: Mention, head: Word | None) -> None:
        """In "6 kg of rice" the measure is the quantity."""
        amount, *rest = phrase.words
        if phrase.quantity or amount.token.kind != "measure" or not rest or not rest[0].after_of:
            return
        result = look_up(rest, head, self.vocabulary, self.shop_language)
        if result.fits and (packs := sizes.packs_for(amount.token, result.products)):
            mention.products, mention.quantity = [packs[0]], packs[1]
            mention.fits, mention.sure = True, result.sure and packs[1] == 1
