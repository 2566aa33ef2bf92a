"""A mail made ready for matching: its phrases, those of its subject, and what it names outright."""

from collections.abc import Sequence

from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.choosing import Result
from knowledge.catalogue.names import read_name
from knowledge.catalogue.parsing import Parsed, phrases_of
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.regrouping import regrouped
from knowledge.models import Product


class Request:
    def __init__(self, parsed: Parsed, earlier: Sequence[Product] = ()) -> None:
        self.text, self.shop_language = parsed.text, parsed.shop_language
        self.skus, self.learnt = parsed.skus, parsed.learnt
        phrases = phrases_of(parsed.body)
        if phrases and not parsed.asked:
            # Imported here, so that looking a product up by its name needs no encoder.
            from knowledge.catalogue.marking import mark

            mark(parsed)
            phrases = regrouped(parsed.body)
        self.body = [Place(p, parsed.topic_at(p.start)) for p in phrases]
        places = [
            *(Place(p, "subject") for p in phrases_of(parsed.subject) if p.words),
            *map(self._recalled, earlier),
            *(place for place in self.body if place.phrase.words),
        ]
        self.candidates = Candidates(places, parsed, earlier)

    def _recalled(self, product: Product) -> Place:
        name = read_name(product.name, self.shop_language)
        head = next(iter(name.heads), None)
        return Place(Phrase(self.shop_language, -1, name.words, head=head), "quoted")

    def named_outright(self, place: Place) -> Result | None:
        """By its SKU, or by a name that an approver taught."""
        phrase = place.phrase
        core = phrase.core or phrase.words
        is_asked = not phrase.unwanted and (
            place.topic != "aside" or (phrase.direct and bool(phrase.quantity))
        )
        named = [([word], self.skus.get((word.token.start, word.token.end))) for word in core]
        for (start, end), taught in sorted(self.learnt.items(), key=lambda pair: pair[0][0] - pair[0][1]):
            inside = [word for word in core if start <= word.token.start < end]
            if inside and not any(
                (w.is_thing and not w.is_form) or w.is_specific for w in core if w not in inside
            ):
                named.append((inside, taught))
        for words, product in named:
            if product:
                return Result(
                    [product], fits=True, sure=True, explained=words, asked=is_asked, chance=is_asked
                )
        return None
