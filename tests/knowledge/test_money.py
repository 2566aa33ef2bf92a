import pytest

from knowledge.money import format_money


@pytest.mark.parametrize(
    ("currency", "language", "expected"),
    [
        ("BRL", "es", "1.849,00 R$"),
        ("BRL", "pt", "R$ 1.849,00"),
        ("MXN", "es", "1.849,00 MX$"),
        ("CHF", "es", "1.849,00 CHF"),
    ],
)
def test_an_amount_has_its_symbol_where_no_other_currency_shares_it(currency, language, expected):
    assert format_money("1849", currency, language).replace("\xa0", " ") == expected
