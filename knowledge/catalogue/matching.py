"""Which products a text asks about, and how many of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.catalogue import terms
from knowledge.models import Product


@dataclass
class Mention:
    phrase: str
    quantity: int | None
    products: list[Product]
    fits: bool = True
    sure: bool = True


def mentions(
    text: str,
    *,
    asked: bool = False,
    earlier: Sequence[Product] = (),
    aside: Sequence[str] = (),
    subject: str = "",
) -> list[Mention]:
    found, quantity = [], None
    for token in terms.tokens(terms.tidy(text)):
        if token.text.isdigit():
            quantity = int(token.text)
        elif len(token.text) > 4 and (
            products := list(Product.objects.filter(active=True, terms__contains=[token.term])[:8])
        ):
            found.append(Mention(token.text, quantity, products))
            quantity = None
    return found
