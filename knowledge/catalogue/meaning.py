"""How near in sense a phrase is to each product, for one that its words alone do not settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel

from knowledge.catalogue import lookup
from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.fitting import FIRM, Fit
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.names import Name
from knowledge.catalogue.neighbours import Neighbours, in_catalogue
from knowledge.catalogue.senses import space, unit
from knowledge.catalogue.signs import Signs
from knowledge.catalogue.vocabulary import sound
from knowledge.encoder import Vectors
from knowledge.models import Product

BY_WORDS, BY_CONTEXT, BY_SENSE = 10, 3, 6  # how many candidates come from where
STRETCH = 2  # to about the range of the other signs


@dataclass(frozen=True)
class _Bag:
    """The telling words of a phrase or a name."""

    words: list[Word]
    vectors: Vectors
    shares: Vectors
    gist: Vectors

    def among(self, words: Sequence[Word | None]) -> list[int]:
        return [at for at, word in enumerate(self.words) if word in words]


def _telling(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.token.kind == "word" and len(word.token.text) > 2]


def _bag(words: Sequence[Word], near: Neighbours) -> _Bag:
    words = _telling(words)
    weights = np.array([(0.4 if w.is_form else 1) * (0.2 + w.wanted) / w.span for w in words], np.float32)
    vectors = space().of_words(words, near.stored)
    return _Bag(words, vectors, weights / (weights.sum() + 1e-6), unit(weights @ vectors))


@lru_cache(maxsize=500)
def _of_names(names: tuple[Name, ...], near: Neighbours) -> tuple[_Bag, Vectors]:
    """A product's words, and what it is for."""
    meanings = (
        meaning for name in names for head in name.heads for meaning in head.compound or head.meanings
    )
    return _bag([word for name in names for word in name.words], near), space().use_of(meanings)


def reconsider(place: Place, mail: Candidates) -> tuple[list[Fit], list[Signs]]:
    """The phrase's candidates and those that its sense or its sentence suggests, with their likeness."""
    near = in_catalogue(mail.vocabulary, mail.shop_language)
    asked, fits = _bag(place.phrase.words, near), mail.shortlists[place][:BY_WORDS]
    if place not in mail.variants:
        fits = [
            *fits,
            *_named_nearby(place, mail),
            *(mail.fit(place, p) for p in _suggested(asked, near, mail)),
        ]
    fits = list(dict.fromkeys(fits))
    others = (other for other in mail.around(place) if not other.phrase.unwanted)
    around = _bag([word for other in others for word in other.phrase.words if space().knows(word)], near)
    likeness = [_likeness(asked, around, place.phrase.head, found, near) for found in fits]
    return fits, [_with_leads(own, found, fits, likeness) for own, found in zip(likeness, fits, strict=True)]


def _named_nearby(place: Place, mail: Candidates) -> list[Fit]:
    nearby = [o for o in mail.around(place) if not o.in_body or o.phrase.sentence == place.phrase.sentence]
    theirs = sorted((found for other in nearby for found in mail.shortlists[other]), key=lambda f: -f.score)
    return [mail.fit(place, found.product) for found in theirs[:BY_CONTEXT]]


def _suggested(asked: _Bag, near: Neighbours, mail: Candidates) -> list[Product]:
    """The index holds terms, so the way to a product leads through those that are near the phrase's."""
    if not asked.words:
        return []
    groups = [near.by_sense(asked.gist), near.by_use(asked.gist), *map(near.by_sense, asked.vectors)]
    products = lookup.having_any(groups) or lookup.having_most([group for group in groups if group])

    def nearness(product: Product) -> tuple[float, str]:
        named, use = _of_names(tuple(mail.names_of(product)), near)
        each = asked.shares @ (asked.vectors @ named.vectors.T).max(axis=1, initial=0)
        return -float(each + asked.gist @ (named.gist + use / 2)), product.sku

    return sorted(products, key=nearness)[:BY_SENSE]


def _likeness(asked: _Bag, around: _Bag, head: Word | None, found: Fit, near: Neighbours) -> Signs:
    named, use = _of_names(tuple(found.names), near)
    pairs = asked.vectors @ named.vectors.T
    kinds = named.among([word for name in found.names for word in name.heads])
    # What the words alone left over, on either side.
    missing = [at for at, word in enumerate(asked.words) if found.asked.get(word, 0) < FIRM]
    spare = [at for at, word in enumerate(named.words) if found.named.get(word, 0) < FIRM]
    spellings = (
        Indel.normalized_similarity(sound(asked.words[one].token.term), sound(named.words[other].token.term))
        for one in missing
        for other in spare
    )
    signs = {
        "gist": asked.gist @ named.gist,
        "phrase": asked.shares @ pairs.max(axis=1, initial=0),
        "name": named.shares @ pairs.max(axis=0, initial=0),
        "head": pairs[asked.among([head])][:, kinds].max(initial=0),
        "kind": pairs[:, kinds].max(initial=0),
        "left_over": pairs[missing][:, spare].max(initial=0),
        "use": asked.gist @ use,
        "around": (around.vectors @ named.vectors[spare].T).max(initial=0),
        "spelling": 2 * max(max(spellings, default=0) - 0.5, 0),
    }
    return {name: STRETCH * float(value) for name, value in signs.items()}


def _with_leads(own: Signs, found: Fit, fits: Sequence[Fit], likeness: Sequence[Signs]) -> Signs:
    rivals = [
        theirs
        for other, theirs in zip(fits, likeness, strict=True)
        if other.names[0].plain != found.names[0].plain
    ]
    leads = {
        f"lead_{name}": 2 * (own[name] - max((rival[name] for rival in rivals), default=0.5)) for name in own
    }
    return {f"like_{name}": value - 1 for name, value in own.items()} | leads
