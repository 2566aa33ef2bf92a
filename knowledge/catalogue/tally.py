"""The products that a mail has named so far."""

from dataclasses import dataclass, field, replace

from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.lookup import Result
from knowledge.models import Product


@dataclass(eq=False)
class Mention:
    phrase: str
    quantity: int | None
    products: list[Product]  # one, several that fit alike, or none
    fits: bool = True  # otherwise they are only the nearest
    sure: bool = True
    kind: list[Word] = field(default_factory=list, repr=False)  # what "the blue one" would build on
    variant: list[Word] = field(default_factory=list, repr=False)  # and keep, unless it says otherwise
    sentence: int = -1
    implied: int | None = None  # the quantity if none is given: "helmets for our 8 riders"
    incidental: bool = False  # named, but not asked for in so many words

    def kept_by(self, words: list[Word]) -> list[Word]:
        """After "navy in medium", "and in large" is still navy. These only choose among equals."""
        said = {family for word in words for family in word.families}
        return [replace(word, in_tail=True) for word in self.variant if not word.families & said]


class Tally:
    def __init__(self) -> None:
        self.found: list[Mention] = []
        self.context: list[Mention] = []  # named before the text: in our last quote, or in the subject

    def withdraw(self, result: Result) -> None:
        if not result.fits:
            return
        for mention in (*self.found, *self.context):
            left = [product for product in mention.products if product not in result.products]
            if len(left) < len(mention.products) and (
                left or mention in self.context or len(result.products) == 1
            ):
                mention.products = left or mention.products
                self.found = [other for other in self.found if left or other is not mention]
                self.context = [other for other in self.context if left or other is not mention]

    def add(self, new: Mention) -> None:
        """A product that is named twice is one line. The more exact words and the later quantity count."""
        for old in self.context:
            if (
                new.fits
                and len(new.products) > 1
                and len(old.products) == 1
                and old.products[0] in new.products
            ):
                new.products = old.products
        for at, old in enumerate(self.found):
            ours, theirs = set(new.products), set(old.products)
            if not ours or not theirs or old.fits != new.fits:
                if not ours and not theirs and old.phrase == new.phrase:
                    return
                continue
            both_counted = bool(old.quantity and new.quantity and ours != theirs)
            is_another = ours > theirs and new.sentence == old.sentence and not new.sure
            if (ours <= theirs or theirs <= ours) and not both_counted and not is_another:
                kept = (
                    new
                    if ours < theirs and (new.sure or new.sentence == old.sentence or new.quantity)
                    else old
                )
                quantity = new.quantity if new.quantity not in (None, 1) else old.quantity or new.quantity
                self.found[at] = replace(
                    kept, quantity=quantity, incidental=old.incidental and new.incidental
                )
                return
        self.found.append(new)
