"""A sheet's header, and the lines below it that are products."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from django.utils.translation import gettext as _

from knowledge.catalogue.files import columns
from knowledge.catalogue.files.problems import CatalogueError
from knowledge.catalogue.files.sheets import Cell, Row, Sheet
from knowledge.text import fold

REQUIRED = ("sku", "name", "price")


@dataclass(slots=True)
class Line:
    """One product's cells. None stands for a column that the file lacks."""

    row: int
    sku: str
    name: str
    price: Cell
    offer: Cell
    stock: Cell | None
    aliases: str | None
    active: bool | None


class Table:
    def __init__(self, sheet: Sheet, header: Row) -> None:
        self.sheet = sheet
        self.header_row = header[0]
        self.headers = [str(cell) for cell in header[1]]
        self.candidates = columns.candidates(self.headers)
        self.columns = {field: found[0] for field, found in self.candidates.items()}
        self.problems: list[str] = []
        self.notes: list[str] = []

    @classmethod
    def of(cls, sheet: Sheet) -> "Table | None":
        """The table under the first row that has every required header, or else the likeliest row."""
        tables = []
        for row in islice(sheet.rows, columns.HEADER_SEARCH_ROWS):
            tables.append(cls(sheet, row))
            if not tables[-1].missing():
                return tables[-1]
        return max(tables, key=lambda table: len(table.columns), default=None)

    def missing(self) -> list[str]:
        return [field for field in REQUIRED if field not in self.columns]

    def header_error(self) -> CatalogueError:
        examples = {
            "sku": _("There is no SKU column (SKU, Code, Código, Referencia…)."),
            "name": _("There is no name column (Name, Descrição, Producto…)."),
            "price": _("There is no price column (Price, Preço, Precio…)."),
        }
        seen = ", ".join(filter(None, self.headers))[:300]
        return CatalogueError(
            *(examples[field] for field in self.missing()),
            _("Row %(row)s looks most like a header: %(headers)s")
            % {"row": self.header_row, "headers": seen},
        )

    def check_headers(self) -> None:
        for field in ("sku", "price", "stock"):
            if len(found := self.candidates.get(field, [])) > 1:
                names = {"first": self.headers[found[0]], "second": self.headers[found[1]]}
                problem = _("“%(first)s” and “%(second)s” could both be meant. Rename or remove one.") % names
                raise CatalogueError(f"{self.place(self.header_row)}: {problem}")

    def place(self, row: int, field: str = "") -> str:
        place = _("Row %(row)s") % {"row": row}
        if field in self.columns:
            column = self.columns[field]
            place += _(", column %(number)s (%(header)s)") % {
                "number": column + 1,
                "header": self.headers[column],
            }
        return f"{self.sheet.name}, {place}" if self.sheet.name else place

    def complain(self, row: int, field: str, problem: object) -> None:
        self.problems.append(f"{self.place(row, field)}: {problem}")

    def skip(self, row: int, why: str) -> None:
        self.notes.append(f"{self.place(row)}: {why}")

    def rows(self) -> Iterator[Row]:
        """Rows as wide as the header, without blank ones and repeats of the header."""
        width = len(self.headers)
        for number, cells in self.sheet.rows:
            if all(cell == "" for cell in cells) or cells == self.headers:
                continue
            if self.sheet.separated and any(cells[width:]):
                self.complain(
                    number, "", _("It has more cells than the header. Quote values that hold the separator.")
                )
            else:
                yield number, cells + [""] * (width - len(cells))

    def line(self, number: int, cells: list[Cell]) -> Line:
        values = {field: cells[column] for field, column in self.columns.items()}
        return Line(
            row=number,
            sku=_code(values.get("sku", "")),
            name=text_of(values["name"]),
            price=values["price"],
            offer=values.get("offer", ""),
            stock=values.get("stock"),
            aliases=text_of(values["aliases"]) if "aliases" in values else None,
            active=is_active(values["active"]) if "active" in values else None,
        )

    def lines(self) -> Iterator[Line]:
        variants = columns.variant_columns(self.headers)
        for number, cells in self.rows():
            line = self.line(number, cells)
            filled = [text_of(cell) for cell in cells if cell != ""]
            if _is_total(line, filled[0]) or _is_remark(line, filled):
                self.skip(number, _("“%(text)s” is not a product.") % {"text": filled[0][:60]})
                continue
            if variants and line.name:
                named = fold(line.name).split()
                details = (text_of(cells[column]) for column in variants)
                line.name = " ".join(
                    [line.name, *(text for text in details if text and fold(text) not in named)]
                )
            yield line


def text_of(cell: Cell) -> str:
    return f"{cell.normalize():f}" if isinstance(cell, Decimal) else cell


def is_active(cell: Cell) -> bool:
    return fold(text_of(cell)) not in columns.vocabulary("inactive")


def _code(cell: Cell) -> str:
    """Spreadsheets keep leading zeros by writing '007 or ="007"."""
    return re.sub(r'^="(.*)"$', r"\1", text_of(cell)).removeprefix("'")


def _is_total(line: Line, first: str) -> bool:
    label = fold(first).strip(" :")
    if line.sku and line.name and not (first == line.sku and label in columns.vocabulary("totals")):
        return False
    return bool({label, label.partition(" ")[0].strip(":")} & columns.vocabulary("totals"))


def _is_remark(line: Line, filled: list[str]) -> bool:
    """A section heading, a footnote or a bare sum, but not a lone SKU, which is a row cut short."""
    if not line.sku and not line.name:
        return not any(re.search(r"[^\W\d]{4}", text) for text in filled[1:]) and len(filled) <= 2
    if not any(char.isalnum() for text in filled for char in text):
        return True
    return len(filled) == 1 and not re.fullmatch(r"\S*\d\S*", line.sku)
