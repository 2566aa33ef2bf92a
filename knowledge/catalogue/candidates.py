"""A mail's phrases side by side, each with the products that it may mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from knowledge.catalogue import lookup
from knowledge.catalogue.fitting import FIRM, Fit, fit, keys_of
from knowledge.catalogue.names import Name, read_name
from knowledge.catalogue.parsing import Parsed
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.wishes import HARDLY, SURELY
from knowledge.models import Product

SHORTLIST = 12
REACH = 12  # how many phrases on either side may bear on one


@dataclass(eq=False)
class Place:
    """A phrase, and where it stands."""

    phrase: Phrase
    topic: str = ""  # "aside" or "chatter" in the body; "subject"; or "quoted", for a name in our last reply

    @cached_property
    def keys(self) -> set[str]:
        return keys_of(self.phrase)

    @property
    def in_body(self) -> bool:
        return self.topic not in ("subject", "quoted")

    @property
    def is_packaging(self) -> bool:
        """Like "three boxes", it may only count what another phrase names."""
        return all(word.is_form for word in self.phrase.core) and bool(self.phrase.core)

    @property
    def is_pointed(self) -> bool:
        """Plainly asked for."""
        phrase = self.phrase
        is_asked = phrase.wanted >= (HARDLY if phrase.direct or (phrase.quantity or 0) > 1 else SURELY)
        return self.in_body and is_asked and not (phrase.unwanted or self.is_packaging)


class Candidates:
    def __init__(self, places: Sequence[Place], parsed: Parsed, quoted: Sequence[Product]) -> None:
        self.places, self.vocabulary, self.shop_language = places, parsed.vocabulary, parsed.shop_language
        self.shortlists: dict[Place, list[Fit]] = {}
        self.antecedents: dict[Place, Place | None] = {}  # the last phrase that named a kind of product
        self.variants: set[Place] = set()  # phrases that only choose among that kind
        self.reconsidered = 0  # how many phrases have needed the encoder
        self._fits: dict[tuple[Place, int], Fit] = {}
        self._names: dict[int, list[Name]] = {}
        self._groups = {place: lookup.groups_of(place.phrase.words, self.vocabulary) for place in places}
        # The names that we quoted have words that the mail lacks.
        self._all = lookup.having_any(chain(*self._groups.values())) if quoted else parsed.matching
        named: list[Place] = []
        for place in places:
            self.antecedents[place] = named[-1] if named else None
            self.shortlists[place] = self._variants(place, named) or self._best(place, self._products(place))
            is_a_name = not (place.is_packaging or all(word.is_specific for word in place.phrase.core))
            if is_a_name and self.kind_in(place) >= FIRM:
                named = [*named, place] if place.topic == "quoted" else [place]

    def _products(self, place: Place) -> list[Product]:
        """Those that share a word with the phrase. One with no noun may also mean the kind named before."""
        core, own = place.phrase.core, self._groups[place]
        has_noun = any(word.is_thing and not word.is_form for word in core)
        named = None if has_noun else self.antecedents[place]
        fetched = self._all
        if fetched is None:
            fetched = lookup.having_most([*self._groups[named][:1], *own] if named and own else own)
        products = [product for product in fetched if self._shares(place, product)]
        if named and any(word.is_specific for word in core):
            products += [found.product for found in self.shortlists[named] if found.kind >= FIRM]
        return products

    def _variants(self, place: Place, named: Sequence[Place]) -> list[Fit]:
        """After "navy polos", "10 in large" can only be a navy polo."""
        telling = [word for word in place.phrase.core if not word.is_form]
        if not telling or any(
            not word.is_specific and (word.is_thing or word.is_unknown) for word in telling
        ):
            return []
        found: dict[Fit, None] = {}
        for earlier in named:
            same_kind = (old for old in self.shortlists[earlier] if old.kind >= FIRM)
            pairs = [(old, self.fit(place, old.product)) for old in same_kind]
            pairs = [(old, new) for old, new in pairs if all(new.asked.get(w, 0) >= FIRM for w in telling)]
            found |= dict.fromkeys(new for old, new in pairs if old.score > pairs[0][0].score - 0.3)
        if found:
            self.variants.add(place)
        return list(found)

    def _best(self, place: Place, products: Iterable[Product]) -> list[Fit]:
        named = self.antecedents[place]

        def rank(found: Fit) -> tuple[float, int, str]:
            before = self.fit(named, found.product).kind if named else 0
            return -found.score - before / 2, len(found.product.name), found.product.sku

        return sorted((self.fit(place, product) for product in set(products)), key=rank)[:SHORTLIST]

    def fit(self, place: Place, product: Product) -> Fit:
        if (found := self._fits.get((place, product.pk))) is None:
            names = self.names_of(product)
            is_near = self._shares(place, product) or any(word.is_specific for word in place.phrase.words)
            found = fit(place.phrase, product, names) if is_near else Fit(product, names)
            self._fits[place, product.pk] = found
        return found

    def kind_in(self, place: Place) -> float:
        """How surely the phrase names a kind of product that the shop has."""
        return max((found.kind for found in self.shortlists[place]), default=0)

    def wanted_with(self, place: Place) -> float:
        """The marker's chance for a phrase that "and" joins to this one."""
        pairs = ((one.phrase, other.phrase) for one, other in pairwise(self.places) if place in (one, other))
        joined = (pair for pair in pairs if pair[1].after == "and" and pair[0].sentence == pair[1].sentence)
        return max((p.wanted for pair in joined for p in pair if p is not place.phrase), default=0)

    def around(self, place: Place) -> list[Place]:
        at = self.places.index(place)
        return [
            other
            for index, other in enumerate(self.places)
            if other is not place and (abs(index - at) <= REACH or not other.in_body)
        ]

    def _shares(self, place: Place, product: Product) -> bool:
        return any(not name.keys.isdisjoint(place.keys) for name in self.names_of(product))

    def names_of(self, product: Product) -> list[Name]:
        if product.pk not in self._names:
            texts = (product.name, *product.aliases)
            self._names[product.pk] = [read_name(text, self.shop_language) for text in texts]
        return self._names[product.pk]
