import pytest

from agents.notices import display
from agents.replies import caveats

CHARGES = """| Region | Charge |
| --- | --- |
| Islands | £14 |

**Boards** travel by lorry, for £35. Small parcels go by post.
"""
DELIVERY = {"file": "delivery.md", "language": "en", "text": CHARGES, "excerpt": "Islands – charge: £14."}


def remarks(asked, product, passage=None):
    state = {
        "reading": {"language": "en", "sentences": [{"text": asked, "category": "product"}]},
        "findings": {
            "inventory": {"items": [{"name": product}], "choices": []},
            "researcher": {"answers": [{"passage": passage}]},
        },
    }
    return list(map(display, caveats.notices_of(state)))


def test_a_rule_for_the_quoted_product_that_the_draft_leaves_out_is_pointed_out():
    rule = "Boards travel by lorry, for £35."

    assert remarks("A foam board, please.", "Foam board 8'0", DELIVERY) == [
        f"Check whether this, from delivery.md, applies to Foam board 8'0: “{rule}”"
    ]
    assert remarks("A foam board, please.", "Foam board 8'0", DELIVERY | {"excerpt": rule}) == []
    assert remarks("A leash, please.", "Leash 8'", DELIVERY) == []


@pytest.mark.parametrize(
    ("asked", "product", "warned"),
    [
        ("How much is it to rent a board?", "Foam board", True),
        ("How much is it to rent a board?", "Aluguer de prancha", False),
        ("How much is a board?", "Foam board", False),
    ],
)
def test_a_customer_who_would_rent_is_not_given_the_sale_price_unremarked(asked, product, warned):
    assert remarks(asked, product) == [caveats.FOR_RENT] * warned
