"""Amounts and counts in the reader's number format."""

from decimal import Decimal
from functools import cache, lru_cache

from babel import localedata
from babel.languages import get_official_languages
from babel.numbers import format_currency, format_decimal, get_currency_symbol

from knowledge import languages

SYMBOL_FIRST = "¤#,##0.00"


@lru_cache(maxsize=256)  # a draft states each price several times
def format_money(amount: Decimal | str, currency: str, language: str) -> str:
    amount, locale = Decimal(amount), _locale(currency, language)
    # A currency without cents would otherwise round a price that the shop wrote with them.
    whole = amount == amount.to_integral_value()
    text = format_currency(amount, currency, locale=locale, currency_digits=whole)
    # Where the reader's locale has only a code, the international symbol (R$, MX$, £) reads better.
    symbol = get_currency_symbol(currency, "en_001")
    if symbol.endswith(("$", "£")) and not text[-1].isdigit():
        # Nobody who uses these signs writes them last.
        text = format_currency(amount, currency, SYMBOL_FIRST, locale=locale, currency_digits=whole)
    return text.replace(currency, symbol)


def format_count(count: int, currency: str, language: str) -> str:
    """Grouped like the amounts beside it."""
    return format_decimal(count, locale=_locale(currency, language))


@cache
def _locale(currency: str, language: str) -> str:
    """Pesos are written in Spanish as Mexico writes them, not as Spain does."""
    country = currency[:2]  # by ISO 4217
    at_home = f"{language}_{country}"
    if language in get_official_languages(country, de_facto=True) and localedata.exists(at_home):
        return at_home
    return languages.locale(language)
