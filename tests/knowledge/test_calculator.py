import pytest

from knowledge.calculator import CalculationError, calculate


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("1234 * 5678", "7006652"),
        ("0.1 + 0.2", "0.3"),
        ("-(2 + 3) × 2^3", "-40"),
        ("200 * 15%", "30"),
        ("07 % 4", "3"),
    ],
)
def test_arithmetic_is_exact(expression, result):
    assert str(calculate(expression)) == result


@pytest.mark.parametrize(
    "expression", ["", "abs(1)", "1 / 0", "9 ** 9 ** 9", "9" * 60, "(" * 400, "1,5 + 1", "..."]
)
def test_anything_else_is_refused(expression):
    with pytest.raises(CalculationError):
        calculate(expression)
