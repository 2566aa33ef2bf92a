"""Words that name one product outright: its SKU, or a name that an approver taught."""

import re
from collections.abc import Sequence

from django.db.models import QuerySet

from config.queries import prepared
from knowledge import languages
from knowledge.catalogue import terms
from knowledge.catalogue.aliases import key_of
from knowledge.models import LearntAlias, Product
from knowledge.text import fold

Span = tuple[int, int]

LIMIT = 300
ALIAS_WORDS = 10

_CODE = re.compile(r"(?<![\w@/-])[^\W_]+(?:[-_./][^\W_]+)*")
_SPACED_CODE = re.compile(r"\b[A-Z]{2,6} [0-9]\w*")


def skus_in(text: str, *, numeric: bool) -> dict[Span, Product]:
    """A SKU of digits alone could be any number, so it must be long or follow a word like "code"."""
    written: dict[Span, str] = {}
    for found in (*_SPACED_CODE.finditer(text), *_CODE.finditer(text)):
        code = found[0]
        if code.isdecimal():
            is_code = numeric or code.startswith("0") or len(code) >= 6 or _is_labelled(text, found.start())
        else:
            is_code = re.search(r"[\d_-]", code) is not None or code.isupper() or code == text.strip()
            is_code = is_code and len(code) > 2 and re.search(r"[^\W\d]|-", code) is not None
        if is_code and len(written) < LIMIT:
            written[found.span()] = code
    if not written:
        return {}
    keys = sorted({terms.sku_term(code) for code in written.values()})
    products = _products_with(keys)
    by_key = {terms.sku_term(product.sku): product for product in products}
    by_sku = {product.sku: product for product in products}
    named = {span: by_sku.get(code) or by_key.get(terms.sku_term(code)) for span, code in written.items()}
    return {span: product for span, product in named.items() if product}


@prepared
def _products_with(keys: list[str]) -> QuerySet[Product]:
    return Product.objects.filter(active=True, terms__overlap=keys).defer("terms")


def _is_labelled(text: str, start: int) -> bool:
    before = re.findall(r"[^\W\d]+", text[max(start - 14, 0) : start])
    return bool(before) and fold(before[-1]) in languages.in_every_language("products", "sku_labels")


def learnt_in(tokens: Sequence[terms.Token]) -> dict[Span, Product]:
    words = [token for token in tokens if token.kind != "mark"]
    if not _any_alias():
        return {}
    spans: dict[str, list[Span]] = {}
    for start in range(len(words)):
        for end in range(start + 1, min(start + ALIAS_WORDS, len(words)) + 1):
            spans.setdefault(key_of(words[start:end]), []).append((words[start].start, words[end - 1].end))
    aliases = LearntAlias.objects.filter(key__in=spans, product__active=True).select_related("product")
    return {span: alias.product for alias in aliases for span in spans[alias.key]}


@prepared
def _any_alias() -> QuerySet[LearntAlias, int]:
    return LearntAlias.objects.values_list("pk", flat=True)[:1]
