"""Prices and stock, in whichever notation their column uses."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from babel.numbers import is_currency
from django.utils.translation import gettext as _

from knowledge.catalogue.files.columns import vocabulary
from knowledge.catalogue.files.problems import CellError
from knowledge.catalogue.files.sheets import Cell
from knowledge.text import fold

CENT = Decimal("0.01")
PRICE_LIMIT = 10**12
STOCK_LIMIT = 2**31

_WRITTEN = re.compile(r"(-?) ?([^\d.,+()-]{0,5}|S/\.|Bs\.) ?([-+]?)([0-9][0-9.,' ]*|[.,][0-9]+)(\D{0,12})")
_NOTATIONS = {
    ".": re.compile(
        r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]*)?"
    ),
    ",": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]*)?"),
}
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+)?[eE][-+]?[0-9]{1,2}")


def _is_label(text: str) -> bool:
    """A currency or a unit beside a number."""
    text = text.strip(" ./")
    return (
        not text
        or re.fullmatch(r"[A-Za-z]{0,3}[$€£¥₡₲]|S|Bs|Q", text) is not None
        or is_currency(text.upper())
        or fold(text) in vocabulary("per_item")
    )


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[str, Decimal]:
    """The number that the text is under each decimal mark that can explain it."""
    text = unicodedata.normalize("NFKC", text).removeprefix("'").replace("−", "-").replace("’", "'")
    if _SCIENTIFIC.fullmatch(text):
        return dict.fromkeys(_NOTATIONS, Decimal(text.replace(",", ".")))
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    written = _WRITTEN.fullmatch(text) if len(text) < 60 else None
    if not written or not _is_label(written[2]) or not _is_label(written[5].strip("-+")):
        return {}
    digits = written[4].strip()
    negative = "-" in written[1] + written[3] or (written[5] == "-" and digits[-1].isdigit())
    return {
        mark: Decimal(re.sub(rf"[^0-9{mark}]", "", digits).replace(",", ".")) * (-1 if negative else 1)
        for mark, notation in _NOTATIONS.items()
        if notation.fullmatch(digits)
    }


def decimal_mark(cells: Iterable[Cell]) -> str:
    """The mark that a column's unmistakable numbers agree on, or ""."""
    marks, reais = set[str](), False
    for cell in cells:
        if isinstance(cell, str):
            reais = reais or "R$" in cell
            if len(readings := _readings(cell)) == 1:
                marks.update(readings)
    if not marks and reais:
        return ","
    return marks.pop() if len(marks) == 1 else ""


def _number(cell: Cell, mark: str) -> Decimal:
    readings = _readings(cell) if isinstance(cell, str) else {".": cell}
    values = set(readings.values())
    if not values or not all(value.is_finite() for value in values):
        raise CellError(_("“%(value)s” is not a number.") % {"value": str(cell)[:60]})
    if len(values) == 1:
        return values.pop()
    if not mark:
        raise _ambiguous(cell)
    return readings[mark]


def _ambiguous(cell: Cell) -> CellError:
    low, high = sorted(_readings(str(cell)).values())
    return CellError(
        _("“%(value)s” is ambiguous: %(high)s or about %(low)s? Rewrite it, or choose the decimal mark.")
        % {"value": cell, "high": high, "low": round(low)}
    )


def _may_be_thousands(cell: Cell) -> bool:
    return isinstance(cell, str) and len(set(_readings(cell).values())) > 1


def price(cell: Cell, mark: str) -> Decimal:
    if cell == "":
        raise CellError(_("The price is missing."))
    value = _number(cell, mark)
    if not 0 <= value < PRICE_LIMIT:
        raise CellError(_("“%(value)s” is negative or too large for a price.") % {"value": cell})
    rounded = abs(value).quantize(CENT, ROUND_HALF_UP)
    if rounded != value and _may_be_thousands(cell):
        raise _ambiguous(cell)
    if abs(rounded - value) > value / 100:
        raise CellError(_("“%(value)s” is finer than a cent. Price it by the pack.") % {"value": cell})
    return rounded


def stock(cell: Cell, mark: str) -> int | None:
    if isinstance(cell, str) and not cell.isdigit():
        if not cell.strip("-–—?") or fold(cell) in vocabulary("unknown"):
            return None
        if fold(cell) in vocabulary("sold_out"):
            return 0
    value = _number(cell, mark)
    if value >= STOCK_LIMIT:
        raise CellError(_("“%(value)s” is too large for a stock.") % {"value": cell})
    if value > 0 and value % 1 and _may_be_thousands(cell):
        raise _ambiguous(cell)
    # Oversold is sold out, and only whole units are promised.
    return max(int(value), 0)
