"""Amounts and counts in the reader's number format."""

from decimal import Decimal

from babel.numbers import format_currency, format_decimal, get_currency_symbol

from knowledge import languages


def format_money(amount: Decimal | str, currency: str, language: str) -> str:
    amount = Decimal(amount)
    # A currency without cents would otherwise round a price that the shop wrote with them.
    whole = amount == amount.to_integral_value()
    text = format_currency(amount, currency, locale=languages.locale(language), currency_digits=whole)
    # Where the reader's locale has only a code, the international symbol (R$, MX$, £) reads better.
    return text.replace(currency, get_currency_symbol(currency, "en_001"))


def format_count(count: int, language: str) -> str:
    return format_decimal(count, locale=languages.locale(language))
