"""A whole file as checked entries, or an error that lists what is wrong and where."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from typing import TypeVar

from django.utils.translation import gettext as _

from knowledge.catalogue.files import numbers, platforms, sheets
from knowledge.catalogue.files.problems import CatalogueError, CellError
from knowledge.catalogue.files.table import Line, Table
from knowledge.models.catalogue import NAME_LIMIT, SKU_LIMIT

Value = TypeVar("Value")


@dataclass(slots=True)
class Entry:
    sku: str
    name: str
    price: Decimal
    stock: int | None
    has_stock: bool  # false when the file has no such column
    aliases: list[str] | None
    active: bool

    def as_json(self) -> dict[str, str | int | None]:
        return {"sku": self.sku, "name": self.name, "price": str(self.price), "stock": self.stock}


@dataclass
class Contents:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out, and why
    headers: list[str] = field(default_factory=list)  # the columns that were used


def read(content: bytes, *, decimal_mark: str = "") -> Contents:
    """`decimal_mark` settles numbers like 1.299 where nothing else in their column does."""
    contents, problems = Contents(), list[str]()
    seen: dict[str, tuple[int, Entry]] = {}
    unusable = []
    for table in filter(None, map(Table.of, sheets.sheets_in(content))):
        if table.missing():
            unusable.append(table)
            continue
        lines = list(islice(platforms.lines_of(table), sheets.ROW_LIMIT + 1))
        if len(seen) + len(lines) > sheets.ROW_LIMIT:
            raise sheets.too_many_rows()
        for row, entry in _entries(table, lines, decimal_mark):
            first_row, first = seen.setdefault(entry.sku, (row, entry))
            if first != entry:
                values = {"sku": entry.sku, "row": first_row}
                table.complain(row, "sku", _("“%(sku)s” is also in row %(row)s, with other values.") % values)
        problems += table.problems
        contents.notes += table.notes
        contents.headers = [table.headers[column] for column in sorted(table.columns.values())]
    if problems:
        raise CatalogueError(*problems)
    if not seen and unusable and not contents.headers:
        raise max(unusable, key=lambda table: len(table.columns)).header_error()
    if not seen:
        raise CatalogueError(_("The file lists no products."))
    contents.entries = [entry for _row, entry in seen.values()]
    contents.notes += [
        _("Sheet “%(name)s” is not a product list.") % {"name": t.sheet.name} for t in unusable
    ]
    return contents


def _entries(table: Table, lines: list[Line], stated_mark: str) -> Iterator[tuple[int, Entry]]:
    price_mark = numbers.decimal_mark(cell for line in lines for cell in (line.price, line.offer))
    stock_mark = numbers.decimal_mark(line.stock or "" for line in lines)
    price_mark, stock_mark = price_mark or stated_mark or stock_mark, stock_mark or price_mark or stated_mark

    def checked(line: Line, column: str, parse: Callable[[], Value]) -> Value | None:
        try:
            return parse()
        except CellError as error:
            table.complain(line.row, column, error)
            return None

    def entry_of(line: Line) -> Entry | None:
        sku = checked(line, "sku", lambda: _sku(line.sku))
        name = checked(line, "name", lambda: _name(line.name))
        offer = checked(line, "offer", lambda: numbers.price(line.offer, price_mark)) if line.offer else None
        price = offer or checked(line, "price", lambda: numbers.price(line.price, price_mark))
        count = "" if line.stock is None else line.stock
        stock = checked(line, "stock", lambda: numbers.stock(count, stock_mark))
        if sku is None or name is None or price is None:
            return None
        aliases = None if line.aliases is None else _aliases(line.aliases)
        return Entry(sku, name, price, stock, line.stock is not None, aliases, line.active is not False)

    for line in lines:
        if entry := entry_of(line):
            yield line.row, entry


def _sku(text: str) -> str:
    if not text:
        raise CellError(_("The SKU is missing."))
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        raise CellError(
            _("A spreadsheet shortened this code to “%(sku)s”. Format the column as text.") % {"sku": text}
        )
    if len(text) > SKU_LIMIT:
        raise CellError(_("The SKU is longer than %(limit)s characters.") % {"limit": SKU_LIMIT})
    return text


def _name(text: str) -> str:
    if not text:
        raise CellError(_("The name is missing."))
    if len(text) > NAME_LIMIT:
        raise CellError(_("The name is longer than %(limit)s characters.") % {"limit": NAME_LIMIT})
    return text


def _aliases(text: str) -> list[str]:
    parts = re.split(r"[|;]" if re.search(r"[|;]", text) else r",(?!\d)", text[: 4 * NAME_LIMIT])
    return [alias for part in parts if (alias := part.strip())]
