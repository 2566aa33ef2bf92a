"""The products that a mail has named so far."""

from dataclasses import dataclass, field, replace

from knowledge.catalogue.choosing import Result
from knowledge.models import Product

RECOUNTS = 0.5  # the chance from which a second mention may change the quantity


@dataclass(eq=False)
class Mention:
    phrase: str
    quantity: int | None
    products: list[Product]  # one, several that fit alike, or none
    fits: bool = True  # otherwise they are only the nearest
    sure: bool = True
    sentence: int = -1
    implied: int | None = None  # the quantity if none is given: "helmets for our 8 riders"
    incidental: bool = False  # named, but not asked for in so many words
    chance: float = 1
    by_kind: bool = True  # it says what the thing is, unlike "the blue one"
    siblings: list[Product] = field(default_factory=list, repr=False)  # what "a smaller one" chooses from
    is_described: bool = False  # `phrase` is pieces of a description, and no name to repeat in a reply
    carried: bool = False  # from our last quote
    in_packs: bool = False  # the customer counts boxes or the like, and not what is in them
    pieces: int | None = None  # what the customer counted, where `quantity` is the packs that hold them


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
            if new.fits and len(old.products) == 1 and old.products[0] in new.products:
                new.products = old.products
        for at, old in enumerate(self.found):
            if _are_one(old, new):
                ours, theirs = set(new.products), set(old.products)
                kept = (
                    new
                    if (new.fits, -len(ours), new.by_kind) > (old.fits, -len(theirs), old.by_kind)
                    else old
                )
                if old.fits and new.fits:
                    kept = replace(kept, products=[p for p in kept.products if p in ours & theirs])
                recounts = new.quantity and (
                    not old.quantity or (new.quantity > 1 and new.chance >= RECOUNTS)
                )
                counted = new if recounts else old
                self.found[at] = replace(
                    kept,
                    quantity=counted.quantity,
                    in_packs=counted.in_packs,
                    implied=old.implied or new.implied,
                    incidental=old.incidental and new.incidental,
                )
                return
        self.found.append(new)


def _are_one(old: Mention, new: Mention) -> bool:
    ours, theirs = set(new.products), set(old.products)
    if not ours or not theirs:
        return ours == theirs and old.phrase == new.phrase
    narrows = ours < theirs and not new.by_kind  # "24 mugs, 12 white"
    both_counted = (old.quantity or 0) > 1 and (new.quantity or 0) > 1
    if old.fits != new.fits and old.quantity and new.quantity:
        return False
    is_within = ours < theirs or theirs < ours
    # "Summer gloves", and later "gloves in medium".
    completes = old.fits and new.fits and len(ours & theirs) == 1 and not (old.quantity and new.quantity)
    return ours == theirs or narrows or completes or (is_within and not both_counted)
