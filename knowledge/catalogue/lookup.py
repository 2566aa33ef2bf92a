"""Fetches the products that some words may mean. The work does not grow with the catalogue."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Length

from config.queries import compiled
from knowledge.catalogue.fitting import joined_words
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.vocabulary import Vocabulary
from knowledge.models import Product

AT_ONCE = 120  # when a mail's words are in no more products than this, one query fetches them all
GROUPS = 6
SAMPLED = 150  # of each word's products
CANDIDATES = 24

Group = list[str]  # index terms, of which a product needs one to have some word


def groups_of(words: Sequence[Word], vocabulary: Vocabulary) -> list[Group]:
    """Nouns and model numbers first, and what the thing is for last."""
    found = {word: vocabulary.terms_for(word) for word in words}
    for one, other, joined in joined_words(words):
        if joined in vocabulary.terms or (other.token.number and len(one.token.text) <= 4):
            found[one].add(joined)
            found[other].add(joined)
    ordered = sorted(words, key=lambda word: (word.in_tail, not vocabulary.knows(word)))
    return [sorted(found[word]) for word in ordered if found[word]]


def having_any(groups: Iterable[Group]) -> list[Product] | None:
    """None if there are too many."""
    terms = sorted({term for group in groups for term in group})
    found = _having_any(terms) if terms else []
    return found if len(found) <= AT_ONCE else None


def having_most(groups: Sequence[Group]) -> list[Product]:
    return _having_most(*groups[:GROUPS]) if groups else []


@compiled
def _having_any(terms: Group) -> QuerySet[Product]:
    return Product.objects.filter(terms__overlap=terms, active=True).defer("terms")[: AT_ONCE + 1]


@compiled
def _having_most(*groups: Group) -> QuerySet[Product]:
    """Ranks a sample of the products with each word, with the first and each other, and with all."""
    first, *others = having = [Q(terms__overlap=group) for group in groups]
    conditions = [*having, *(first & other for other in others), *([Q(*having)] if len(others) > 1 else [])]
    sample, *more = (Product.objects.filter(one, active=True).values("pk")[:SAMPLED] for one in conditions)
    matches = reduce(add, (Case(When(one, then=1), default=0) for one in (first, *having)))
    ranked = Product.objects.filter(pk__in=sample.union(*more, all=True) if more else sample).alias(
        matches=matches
    )
    return ranked.defer("terms").order_by("-matches", Length("name"), "sku")[:CANDIDATES]
