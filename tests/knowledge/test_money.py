import pytest

from knowledge.money import format_count, format_money


@pytest.mark.parametrize(
    ("currency", "language", "expected"),
    [
        ("BRL", "es", "R$1.849,00"),
        ("BRL", "pt", "R$ 1.849,00"),
        ("MXN", "es", "$1,849.00"),
        ("MXN", "en", "MX$1,849.00"),
        ("GBP", "es", "£1.849,00"),
        ("USD", "es", "US$1.849,00"),
        ("EUR", "es", "1.849,00 €"),
        ("CHF", "es", "1.849,00 CHF"),
    ],
)
def test_an_amount_is_written_as_those_who_pay_in_its_currency_write_it(currency, language, expected):
    assert format_money("1849", currency, language).replace("\xa0", " ") == expected


def test_a_count_is_grouped_like_the_amounts_beside_it():
    assert [format_count(12000, currency, "es") for currency in ("MXN", "EUR")] == ["12,000", "12.000"]
