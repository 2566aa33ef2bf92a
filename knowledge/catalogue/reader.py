"""Goes through a mail's phrases in order, and gives each quantity to its product."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from knowledge.catalogue import implied, packs, sizes
from knowledge.catalogue.candidates import Place
from knowledge.catalogue.choosing import Result
from knowledge.catalogue.echoes import echo_of
from knowledge.catalogue.implied import PAIR
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.names import read_name
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.request import Request
from knowledge.catalogue.tally import Mention, Tally
from knowledge.catalogue.wishes import SURELY

# The chance from which a phrase counts: a line of an order, one that "and" joins to a request, one that is
# plainly asked for, any other, one that is only named beside a request, and what the customer seems to own.
COUNTED, JOINED, POINTED, ASKED, BESIDE, OWNED = 0.12, 0.25, 0.4, 0.5, 0.8, 0.97
DOZEN = 12
_LISTING = ("and", ",")


def _is_only_packaging(words: Sequence[Word]) -> bool:
    return all(word.is_form or word.meanings & sizes.WORDS.keys() for word in words)


def _says_what_for(result: Result) -> bool:
    """A "kit for hanging pictures" is a product, though a kit is often only how one is packed."""
    return any(word.in_tail and not word.is_form and not word.is_specific for word in result.explained)


class Reader(Tally):
    def __init__(
        self,
        request: Request,
        results: dict[Phrase, Result],
        context: list[Mention],
        likeliest: Phrase | None = None,
    ) -> None:
        super().__init__()
        self.request, self.results, self.context, self.likeliest = request, results, context, likeliest
        self.has_request = any(
            place.is_pointed and results[place.phrase].chance >= ASKED
            for place in request.body
            if place.phrase.words
        )
        self.waiting: Phrase | None = None  # a quantity that came before its product

    def read(self) -> list[Mention]:
        for place in self.request.body:
            self._take(place, self.results.get(place.phrase, Result(asked=0, chance=0)))
        for mention in self.found:
            if mention.implied and not mention.quantity:
                mention.quantity, mention.sure = mention.implied, False
        return self.found

    def _take(self, place: Place, result: Result) -> None:
        phrase = place.phrase
        if phrase.refused:
            self.withdraw(result if result.sure else Result())
            return
        if phrase.is_halved and len(result.products) < 2:
            return
        if _is_only_packaging(phrase.words) and (phrase.introduced or phrase.prefers):
            self._prefer(phrase)
        if not phrase.words:
            self._count(place)
        elif self._is_only_a_count(phrase, result):
            phrase.refers_back = True
            if self.found and self._is_two(phrase, self.found[-1]):
                phrase.quantity = 2
            self._count(place)
        elif self._is_an_amount(phrase) or self._is_in_the_last_name(phrase):
            return
        elif (result.products or phrase.head) and (
            phrase is self.likeliest or self._is_asked_for(place, result)
        ):
            if phrase.corrects and self.found and set(self.found[-1].siblings) & set(result.products):
                replaced = self.found.pop()
                phrase.quantity = phrase.quantity or replaced.quantity
            self._record(place, result)

    def _prefer(self, phrase: Phrase) -> None:
        """As in "the big tin", or after one product, "that is too tall; how much is the shorter one?"."""
        if self._follows(phrase):
            last = self.found[-1]
            others = [product for product in dict.fromkeys(last.siblings) if product not in last.products]
            turns_away = phrase.prefers and len(last.products) == 1 and last.sentence != phrase.sentence
            among = others if others and turns_away else last.products
            last.products = sizes.preferred(among, sizes.preference_in(phrase, ()))

    def _is_two(self, phrase: Phrase, mention: Mention) -> bool:
        names = (read_name(product.name, self.request.shop_language) for product in mention.products[:1])
        return any(implied.is_two(phrase, name.words) for name in names)

    def _is_asked_for(self, place: Place, result: Result) -> bool:
        """A line of an order is never passed over in silence, and what is only named beside one mostly is."""
        phrase = place.phrase
        is_listed = phrase.quantity or "?" in phrase.cues or phrase.after in _LISTING
        if self.has_request and not result.products and not (phrase.direct and is_listed):
            return False  # or the draft would say that we could not find "the book club"
        if self._is_among_belongings(phrase):
            return False
        if phrase.unwanted:
            least = OWNED
        elif result.fits and self._is_one_of_each(phrase):
            least = COUNTED
        elif not place.is_pointed:
            is_joined = self.request.candidates.wanted_with(place) >= SURELY
            least = JOINED if is_joined else BESIDE if self.has_request else ASKED
        else:
            is_a_line = phrase.quantity and (phrase.quantity > 1 or phrase.after in _LISTING)
            least = COUNTED if is_a_line and phrase.direct and self.has_request else POINTED
        return (result.asked if result.fits or least == COUNTED else result.chance) >= least

    def _in_sentence_of(self, phrase: Phrase) -> list[Phrase]:
        return [place.phrase for place in self.request.body if place.phrase.sentence == phrase.sentence]

    def _is_among_belongings(self, phrase: Phrase) -> bool:
        """Like the bag of "I have a lens, a tripod and a bag", when another sentence asks for something."""
        own = self._in_sentence_of(phrase)
        leads = [other.after for other in own if other.start <= phrase.start and other.after not in _LISTING]
        asks_here = any({"want", "?"} & other.cues for other in own)
        asks_elsewhere = any(place.is_pointed and place.phrase not in own for place in self.request.body)
        return leads[-1:] == ["own"] and phrase.after in _LISTING and asks_elsewhere and not asks_here

    def _is_one_of_each(self, phrase: Phrase) -> bool:
        """Like the kettle of "the kettle and the grinder, two of each"."""
        own = self._in_sentence_of(phrase)
        return any(p.each and p.quantity and not p.words and p.start > phrase.start for p in own)

    def _is_only_a_count(self, phrase: Phrase, result: Result) -> bool:
        """As in "six bottles" after the oil was named, or before a verb: "umas 30 dariam"."""
        is_open = bool(self.found) and not self.found[-1].quantity
        if any(word.is_form for word in phrase.core) and _is_only_packaging(phrase.core):
            is_filled = phrase.core[-1].after_of and phrase.core[-1].is_form  # "two boxes of capsules"
            is_a_product = is_filled or _says_what_for(result)
            if result.fits and result.chance >= ASKED and (result.by_kind or is_a_product):
                return is_open and bool(phrase.quantity) and phrase.after != "and" and not is_a_product
            return True
        if not (phrase.quantity and phrase.core):
            return False
        is_verb = (
            all(word.is_unknown and not word.is_plural for word in phrase.words) and not result.explained
        )
        return is_verb and phrase.quantity > 1 and phrase.introduced and is_open and self._follows(phrase)

    def _is_in_the_last_name(self, phrase: Phrase) -> bool:
        """The "6 sockets" of "extension lead 6 sockets" is no second line."""
        if not self.found or self.found[-1].sentence != phrase.sentence or phrase.after in _LISTING:
            return False
        names = (read_name(product.name, self.request.shop_language) for product in self.found[-1].products)
        pairs = {(one.token.term, other.token.term) for name in names for one, other in pairwise(name.words)}
        return (str(phrase.quantity), phrase.words[0].token.term) in pairs

    def _is_an_amount(self, phrase: Phrase) -> bool:
        """A weight or volume by itself, as in "send 15 kilos", counts what was named before."""
        amount, last = phrase.words[0].token, self.found[-1] if self.found else None
        if not (phrase.is_only_an_amount and last and last.fits) or last.quantity:
            return False
        if made_up := sizes.packs_for(amount, last.products):
            last.products, last.quantity, last.in_packs = [made_up[0]], made_up[1], True
            last.sure = last.incidental = False
        return bool(made_up)

    def _count(self, place: Place) -> None:
        """A quantity by itself belongs to what was last named: "make it 8", "2 of each"."""
        phrase = place.phrase
        if phrase.unwanted or not (
            phrase.refers_back or phrase.each or phrase.in_request or self._follows(phrase)
        ):
            return
        stands_alone = phrase.each or phrase.after in ("end", "want", "correct", "stop", ":")
        if place.topic and not (phrase.in_request or stands_alone):
            return
        is_asked = phrase.refers_back or phrase.each or phrase.after in ("want", "correct")
        if place.topic == "aside" and not (phrase.quantity and is_asked):
            return
        named = [mention for mention in self.found if mention.products]
        if phrase.is_area and not (phrase.direct or (named and sizes.is_sold_by_area(named[-1].products[0]))):
            return
        if not named and self.context and (phrase.quantity or phrase.in_request):
            self.found += (named := [replace(mention) for mention in self.context])
            if len(named) > 1 and phrase.quantity and not phrase.each:
                products = [product for mention in named for product in mention.products]
                self.found[-len(named) :] = named = [Mention(str(phrase.quantity), None, products)]
            for mention in named:
                mention.quantity = phrase.quantity or mention.quantity
        elif not named:
            self.waiting = phrase if phrase.quantity else self.waiting
        elif phrase.quantity:
            for mention in [m for m in named if (m.quantity or 1) == 1] if phrase.each else named[-1:]:
                corrects = mention.quantity == 1 or (phrase.direct and not phrase.supposed)
                if not mention.quantity or (phrase.quantity > 1 and corrects):
                    mention.quantity, mention.incidental = phrase.quantity, False
                    mention.in_packs = mention.in_packs or phrase.in_packs or bool(phrase.words)

    def _is_a_pack(self, word: Word) -> bool:
        """Whoever counts boxes, or gives a SKU, counts what the catalogue sells."""
        is_sku = (word.token.start, word.token.end) in self.request.skus
        return is_sku or (word.is_form and PAIR not in word.meanings)

    def _follows(self, phrase: Phrase) -> bool:
        return bool(self.found) and phrase.sentence - self.found[-1].sentence <= 1

    def _square_with_name(self, mention: Mention, phrase: Phrase) -> None:
        """A number in the name is a size ("I am a 39") or a pack ("45 of the sixes") sooner than a count."""
        name = read_name(mention.products[0].name, self.request.shop_language)
        mention.in_packs |= any(word.token.number == str(packs.size_of(name)) for word in phrase.words)
        numbers = {word.token.number for word in name.words if word.token.kind != "measure"}
        follows = phrase.counted_by and phrase.counted_by.token.start > phrase.words[0].token.start
        is_repeated = any(
            word.token.number == str(mention.quantity) and word is not phrase.counted_by
            for word in phrase.words
        )
        if (
            follows
            and not is_repeated
            and (mention.quantity or 0) > DOZEN
            and str(mention.quantity) in numbers
        ):
            mention.quantity, mention.sure = None, False

    def _record(self, place: Place, result: Result) -> None:
        phrase = place.phrase
        echo = echo_of(phrase, result, self.request.text)
        mention = Mention(
            echo.words,
            phrase.quantity,
            sizes.preferred(result.products, sizes.preference_in(phrase, result.explained)),
            fits=result.fits,
            sure=result.sure and phrase is not self.likeliest,
            sentence=phrase.sentence,
            incidental=not (place.is_pointed or phrase.in_request or phrase.quantity),
            chance=result.chance,
            by_kind=result.by_kind,
            siblings=result.siblings,
            is_described=echo.is_description,
            in_packs=phrase.in_packs or any(map(self._is_a_pack, phrase.words)),
        )
        if len(mention.products) == 1:
            self._square_with_name(mention, phrase)
        amount = sizes.amount_in(phrase) or sizes.amount_sold(phrase, result.products)
        if amount and result.fits and (made_up := sizes.packs_for(amount, result.products)):
            mention.products, mention.quantity, mention.in_packs = [made_up[0]], made_up[1], True
            mention.sure &= made_up[1] == 1
        is_a_size = any(word.token.number == str(phrase.owned) for word in result.explained)
        if (phrase.head is None or phrase.head.is_plural) and not is_a_size:
            mention.implied = phrase.owned
        if self._is_two(phrase, mention):
            mention.quantity, mention.sure = 2, False
        waiting, self.waiting = self.waiting, None
        if waiting and not mention.quantity and (waiting.refers_back or waiting.each):
            mention.quantity = waiting.quantity
        self.add(mention)
