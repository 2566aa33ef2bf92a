"""From one phrase to the products that it means."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from operator import add

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Length

from config.queries import compiled
from knowledge.catalogue import terms
from knowledge.catalogue.fitting import Fit, fit, is_specific
from knowledge.catalogue.lexicon import FORMS, Word
from knowledge.catalogue.vocabulary import ABBREVIATION, Vocabulary
from knowledge.models import Product

CANDIDATES = 40
RANKED = 1000  # of a common word's products, so that the work does not grow with the catalogue
OPTIONS = 10
TIE = 0.22


@dataclass
class Result:
    products: list[Product] = field(default_factory=list)
    fits: bool = False  # otherwise they are only the nearest
    sure: bool = False
    by_detail: bool = False  # found by a brand or a model, without saying what it is
    explained: list[Word] = field(default_factory=list)


def look_up(words: Sequence[Word], head: Word | None, vocabulary: Vocabulary, shop_language: str) -> Result:
    groups = [vocabulary.terms_for(word) for word in words]
    for at, (one, other) in enumerate(pairwise(words)):
        if (joined := terms.stem(one.token.text + other.token.text)) in vocabulary.terms:
            groups[at].add(joined)
            groups[at + 1].add(joined)
    core = [(word, group) for word, group in zip(words, groups, strict=True) if not word.in_tail]
    anchors = [group for word, group in core if word is head and group]
    anchors = anchors or [group for word, group in core if word.token.kind == "code" or _is_noun(word)]
    if not (anchor := set().union(*anchors)):
        return Result()
    wanted = [sorted(group) for group in groups if group]

    def fitted(candidates: list[Product]) -> list[Fit]:
        return [fit(product, words, head, shop_language) for product in candidates]

    # Mostly a few products have every word, or so many that the first of them make a list of options.
    fits = fitted(_having_all(*wanted))
    result = _decide(fits, words, head)
    if result.fits and not result.by_detail and (len(fits) < OPTIONS or len(result.products) > 1):
        return result
    wider = fitted(_having_most(sorted(anchor), *wanted))
    return _decide(list({found.product: found for found in (*fits, *wider)}.values()), words, head)


@compiled
def _having_all(*groups: list[str]) -> QuerySet[Product]:
    having = _on_sale(*(Q(terms__overlap=group) for group in groups))
    return having.order_by(Length("name"), "sku")[:OPTIONS]


@compiled
def _having_most(anchor: list[str], *groups: list[str]) -> QuerySet[Product]:
    matches = reduce(add, (Case(When(terms__overlap=group, then=1), default=0) for group in groups))
    ranked = _on_sale(Q(terms__overlap=anchor)).alias(matches=matches)
    return ranked.order_by("-matches", Length("name"), "sku")[:CANDIDATES]


def _on_sale(*conditions: Q) -> QuerySet[Product]:
    some = Product.objects.filter(*conditions, active=True).values("pk")[:RANKED]
    return Product.objects.filter(pk__in=some).defer("terms")


def _decide(fits: list[Fit], words: Sequence[Word], head: Word | None) -> Result:
    kinds = [found for found in fits if found.is_kind]
    nouns = [at for at, word in enumerate(words) if word.token.kind == "code" or _is_noun(word)]
    related = [found for found in fits if found.is_related and any(found.strengths[at] for at in nouns)]
    # "Black ink for the JT 450" is the cartridge, though ink alone is not.
    telling = [found for found in related if sum(map(bool, found.strengths)) >= 2 and _has_core(found, words)]
    if kinds and telling and max(f.score for f in telling) > max(f.score for f in kinds) + TIE:
        kinds = []
    if not (pool := kinds or telling or related):
        return Result()
    _overlook_shared_nouns(pool)
    pool.sort(key=lambda found: len(found.conflicts) / 4 - found.score)
    suitable = [found for found in pool if not found.conflicts and not _lacks(found, pool, words)]
    if not kinds and not telling and head and head.is_thing:
        suitable = []
    chosen = suitable or pool
    best = chosen[0]
    tied = [found for found in chosen if abs(best.score - found.score) <= TIE][:OPTIONS]
    pairs = [
        (word, strength) for word, strength in zip(words, best.strengths, strict=True) if not word.in_tail
    ]
    doubtful = any(strength < ABBREVIATION and FORMS not in word.families for word, strength in pairs)
    return Result(
        products=sorted((found.product for found in tied), key=lambda product: (product.price, product.sku)),
        fits=bool(suitable),
        sure=not doubtful and bool(kinds or telling),
        by_detail=not kinds and not telling,
        explained=[word for word, strength in zip(words, best.strengths, strict=True) if strength],
    )


def _overlook_shared_nouns(pool: list[Fit]) -> None:
    """A noun that none of them has, like the "guitar" of "guitar strap", cannot choose between them."""
    if any(not found.conflicts for found in pool) and len({round(found.score, 1) for found in pool}) == 1:
        for found in pool:
            found.conflicts = [word for word in found.conflicts if not word.is_thing]


def _is_noun(word: Word) -> bool:
    return word.is_thing or word.is_unknown or FORMS in word.families


def _has_core(found: Fit, words: Sequence[Word]) -> bool:
    pairs = zip(words, found.strengths, strict=True)
    return all(strength or word.in_tail or not word.is_thing for word, strength in pairs)


def _lacks(found: Fit, pool: list[Fit], words: Sequence[Word]) -> bool:
    """It is silent on something by which its neighbours differ, so it cannot be taken to have it."""
    for at, word in enumerate(words):
        if word.in_tail or found.strengths[at]:
            continue
        if any(other.strengths[at] >= 0.9 and other.score >= found.score - 1 + TIE for other in pool):
            return True
        if is_specific(word) and any(word is conflict for other in pool for conflict in other.conflicts):
            return True
    return False
