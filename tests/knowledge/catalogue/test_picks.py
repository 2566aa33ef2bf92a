from decimal import Decimal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from knowledge.catalogue.picks import picks_in
from knowledge.models import Product

BAGS = {"S": ("Travel bag 40 L", "119"), "L": ("Travel bag 90 L", "139.50"), "M": ("Travel bag 60 L", "99")}
OPTIONS = [
    Product(pk=pk, sku=sku, name=name, price=Decimal(price))
    for pk, (sku, (name, price)) in enumerate(BAGS.items(), 1)
]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The second one, please", [("L", None)]),
        ("en", "I'll take the bigger one.\nAnn", [("L", None)]),
        ("en", "Two of the cheapest please", [("M", 2)]),
        ("en", "The €119 one.", [("S", None)]),
        ("en", "The first and 3 of the last, thanks", [("S", None), ("M", 3)]),
        ("en", "Not the first. The second.", [("L", None)]),
        ("en", "The first one is too small. It is the second time that I write.", []),
        ("en", "Can it be here by the second?", []),
        ("en", "The 45 one.", []),
        ("en", "The middle one please.", [("L", None)]),
        ("pt", "Fico com a maior.", [("L", None)]),
        ("pt", "Quero 2 da mais barata.", [("M", 2)]),
        ("pt", "Acho que a de R$ 139,50, obrigada", [("L", None)]),
        ("pt", "Chega até a segunda? Ou só na segunda-feira?", []),
        ("es", "Me quedo con la grande. ¿Llega el lunes?", [("L", None)]),
        ("es", "Tres de la primera, por favor", [("S", 3)]),
        ("es", "Es la primera vez que compro.", []),
    ],
)
def test_an_option_is_picked_by_its_place_size_or_price(language, text, expected):
    picks = picks_in(text, language)
    assert [(option.sku, pick.quantity) for pick in picks for option in pick.among(OPTIONS)] == expected


WORDS = [
    "the",
    "a",
    "la",
    "of",
    "de",
    "second",
    "maior",
    "one",
    "0",
    "2",
    "٣",
    "1.2.3",
    ",5",
    "€",
    ".",
    "9" * 40,
]


@seed(1)
@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS)), st.sampled_from(["en", "pt", "es"]))
def test_jumbled_words_pick_only_among_the_options(words, language):
    for pick in picks_in(" ".join(words), language):
        assert set(pick.among(OPTIONS)) <= set(OPTIONS)
        assert pick.quantity is None or 0 < pick.quantity < 10**6
