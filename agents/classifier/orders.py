"""Picks out the number of the order that a mail is about."""

import re
from functools import cache

from django.db.models import Q

from agents.classifier.vocabulary import any_of, fold_in_place, says
from knowledge.models import Product

CHARACTERS_READ = 20_000

_NUMBER = (
    r"(?P<number>(?:[a-z]{1,5}[-/]?)?\d[a-z\d]{0,24}(?:[-/.][a-z]{0,4}\d[a-z\d]{0,12}){0,4})(?![\w@%]|,\d)"
)
_CODE = re.compile(r"(?<![\w@/.-])[A-Z]{2,4}-?\d{4,12}(?![\w@/-])")
CODES_TRIED = 3
TAX_NUMBER_DIGITS = 8  # at least
BRIEF_ANSWER = 12  # words
_DATE_OR_AMOUNT = re.compile(r"\d\d?[-/.]\d\d?([-/.]\d{2,4})?|\d{4}-\d\d-\d\d|[\d.]+\.\d\d")


def order_number(text: str) -> str | None:
    """The number as written, without its "#". An order's own number is preferred to an invoice's."""
    text = text[:CHARACTERS_READ]
    folded = fold_in_place(text)
    for pattern in _patterns():
        for found in pattern.finditer(folded):
            if _is_reference(found, folded):
                return text[found.start("number") : found.end("number")]
    return None


def unexplained_code(text: str) -> str | None:
    """In a mail about an order, a code like TY4466 is its number, unless it is a product's."""
    for code in _CODE.findall(text[:CHARACTERS_READ])[:CODES_TRIED]:
        if not Product.objects.filter(Q(sku__iexact=code) | Q(name__icontains=code)).exists():
            return str(code)
    return None


def lone_number(text: str) -> str | None:
    """Asked for the order's number, people answer "It's 20417"."""
    numbers = re.findall(r"(?<![\w.,/+$€£-])\d+(?![\w/%-]|[.,]\d)", text[:CHARACTERS_READ])
    is_brief = len(text[:CHARACTERS_READ].split()) <= BRIEF_ANSWER
    return numbers[0] if is_brief and len(numbers) == 1 and 4 <= len(numbers[0]) <= 8 else None


def _is_reference(found: re.Match[str], text: str) -> bool:
    number = found["number"]
    digits = sum(char.isdigit() for char in number)
    if digits < 3 or _DATE_OR_AMOUNT.fullmatch(number):
        return False
    before, after = text[max(found.start() - 20, 0) : found.start()], text[found.end() : found.end() + 2]
    if digits >= TAX_NUMBER_DIGITS and says("reference_words", found[0]) and says("tax_numbers", before):
        return False  # "O NIF para a fatura é 201334556"
    # "I'd like to order 500 envelopes" names a quantity.
    is_bare = number.isdigit() and digits <= 4 and not found["between"].strip()
    return not (is_bare and re.search(rf"{any_of('before_verbs')} $", before) and re.match(" [a-z]", after))


@cache
def _patterns() -> list[re.Pattern[str]]:
    between = rf"(?P<between>(?:[\s:#.°(-]|{any_of('number_words')}|(?<=n\.)o){{0,10}})"
    return [
        re.compile(any_of("order_words") + between + _NUMBER),
        re.compile(any_of("order_words") + r"(?P<between>, )(?=[a-z]{0,5}-?\d{5,8}\b)" + _NUMBER),
        re.compile(r"(?<![\w/&])(?P<between>#)" + _NUMBER),
        re.compile(any_of("reference_words") + between + _NUMBER),
    ]
