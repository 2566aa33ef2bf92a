"""Looking up a product by name, for staff and for tools."""

from django.db.models import Q

from knowledge.catalogue import terms
from knowledge.models import CatalogueWord, Product
from knowledge.text import storable

PHRASE_LIMIT = 300
COMPLETIONS = 30


def find_products(phrase: str) -> list[Product]:
    """The product that fits the phrase, or the several that do. A whole question will do too."""
    from knowledge.catalogue.matching import mentions

    found = mentions(phrase[:PHRASE_LIMIT], asked=True)
    return list(dict.fromkeys(product for mention in found if mention.fits for product in mention.products))


def suggest(text: str, limit: int = 10) -> list[Product]:
    """Products for a picker, while the last word is still being typed. Only SQL."""
    text = storable(text[:PHRASE_LIMIT]).strip()
    on_sale = Product.objects.filter(active=True).defer("terms")
    typed = [token for token in terms.tokens(terms.tidy(text)) if token.kind != "mark"]
    if not typed:
        return []
    *whole, last = typed
    completions = CatalogueWord.objects.filter(term__startswith=last.term).order_by("term")
    endings = [last.term, *completions.values_list("term", flat=True)[:COMPLETIONS]]
    by_name = Q(terms__overlap=endings) & Q(*(Q(terms__contains=[token.term]) for token in whole))
    by_sku = Q(sku__startswith=text) | Q(sku__startswith=text.upper())
    by_sku |= Q(terms__contains=[terms.sku_term(text)])
    found = [
        *on_sale.filter(by_sku).order_by("sku")[:limit],
        *on_sale.filter(by_name).order_by("name")[:limit],
    ]
    return list(dict.fromkeys(found))[:limit]
