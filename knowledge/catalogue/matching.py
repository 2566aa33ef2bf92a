"""Which products a text asks about, and how many of each."""

import math
from collections.abc import Mapping, Sequence

from knowledge import languages
from knowledge.catalogue import lexicon, packs, vocabulary
from knowledge.catalogue.candidates import Place
from knowledge.catalogue.choosing import Result, choose
from knowledge.catalogue.echoes import echo_of
from knowledge.catalogue.names import read_name
from knowledge.catalogue.parsing import Parsed
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.reader import ASKED, Reader
from knowledge.catalogue.request import Request
from knowledge.catalogue.tally import Mention
from knowledge.models import Product

__all__ = ["Mention", "load", "mentions"]

# When no phrase counts, the chance from which the subject does, or the likeliest phrase: one that says
# what the thing is, or any other.
FROM_SUBJECT, BY_KIND, BY_DETAIL = 0.35, 0.08, 0.3


def load() -> None:
    """The word lists and weights, which the first mail would otherwise load in each worker."""
    from knowledge.catalogue import marker, scorer, senses

    for part in (marker.marker, scorer.scorers, senses.space, vocabulary.glossary_spellings, lexicon.wider):
        part()
    for code in languages.CODES:
        lexicon.compounds(code)


def mentions(
    text: str,
    *,
    asked: bool = False,
    language: str = "",
    earlier: Sequence[Product] = (),
    counted: Mapping[str, int] | None = None,
    sentences: Sequence[tuple[str, str]] = (),
    subject: str = "",
) -> list[Mention]:
    """Read a mail, or with `asked` a search, all of which is a request.

    `earlier` is what our last reply quoted and `counted` its quantities, by SKU. `Parsed` explains the rest.
    """
    request = Request(Parsed(text, language, asked=asked, sentences=sentences, subject=subject), earlier)
    results = {place.phrase: _result(place, request) for place in request.body if place.phrase.words}
    context = [Mention(product.name, None, [product]) for product in earlier]
    found = Reader(request, results, context).read()
    if not any(mention.products or mention.chance >= ASKED for mention in found):
        found = _second_best(request, results, context) or found
    for mention in found:
        _carry_over(mention, earlier, counted or {})
        if mention.quantity and mention.fits and len(mention.products) == 1 and not mention.in_packs:
            _into_packs(mention, request.shop_language)
    return found


def _carry_over(mention: Mention, earlier: Sequence[Product], counted: Mapping[str, int]) -> None:
    """After "10 rugs" and a list of them, "the blue one" is ten too."""
    same = [product for product in earlier if product in mention.products]
    mention.carried = bool(same)
    before = {counted.get(p.sku) for p in same or [p for p in earlier if p in mention.siblings]}
    if not mention.quantity and len(before) == 1 and (quantity := before.pop()):
        mention.quantity, mention.in_packs, mention.sure = quantity, True, mention.sure and bool(same)


def _into_packs(mention: Mention, shop_language: str) -> None:
    """Fifty hangers are five packs of ten. Three, of gloves that come in hundreds, are three boxes."""
    size, count = packs.size_of(read_name(mention.products[0].name, shop_language)), mention.quantity or 0
    if size and count >= size:
        mention.pieces, mention.quantity = count, math.ceil(count / size)


def _second_best(request: Request, results: dict[Phrase, Result], context: list[Mention]) -> list[Mention]:
    """Nothing is plainly asked for. The likeliest phrase will do, or else the subject."""
    named = [place.phrase for place in request.body if _may_be_meant(place, results.get(place.phrase))]
    likeliest = max(named, key=lambda phrase: results[phrase].chance, default=None)
    chance = results[likeliest].chance if likeliest else 0
    titles = [place for place in request.candidates.places if place.topic == "subject" and not context]
    titled = [
        Mention(
            echo_of(place.phrase, result, request.text).words,
            place.phrase.quantity,
            result.products,
            sure=result.sure,
            siblings=result.siblings,
        )
        for place in titles
        if (result := _result(place, request)).fits and result.chance >= max(FROM_SUBJECT, 2 * chance)
    ]
    is_named_again = likeliest and [m.products for m in titled] == [results[likeliest].products]
    if titled and not is_named_again:
        return Reader(request, results, titled).read() or titled
    return Reader(request, results, context, likeliest).read() if likeliest else []


def _may_be_meant(place: Place, result: Result | None) -> bool:
    if not (result and result.products) or place.is_packaging:
        return False
    if place.phrase.refused or place.topic == "aside":
        return False
    return result.chance >= (BY_KIND if result.by_kind or result.sure else BY_DETAIL)


def _result(place: Place, request: Request) -> Result:
    return request.named_outright(place) or choose(place, request.candidates)
