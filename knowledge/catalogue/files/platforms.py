"""Shopify's and WooCommerce's exports, where a product and its variants span several rows."""

import html
import re
from collections.abc import Iterator

from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from knowledge import languages
from knowledge.catalogue.files.columns import candidates, plain
from knowledge.catalogue.files.sheets import Cell
from knowledge.catalogue.files.table import Line, Table, is_active, text_of
from knowledge.text import fold


def lines_of(table: Table) -> Iterator[Line]:
    headers = [plain(header) for header in table.headers]
    if {"handle", "url handle"} & set(headers) and "title" in headers:
        return _shopify(table, headers)
    woocommerce = {key: _columns(headers, key) for key in ("type", "parent", "in_stock")}
    if woocommerce["type"] and (
        woocommerce["parent"] or (woocommerce["in_stock"] and "offer" in table.columns)
    ):
        return _woocommerce(table, headers)
    table.check_headers()
    return table.lines()


def _shopify(table: Table, headers: list[str]) -> Iterator[Line]:
    """Only a product's first row has its title and status. Rows without a price carry more images."""
    products: dict[str, tuple[str, bool]] = {}
    for number, cells in table.rows():
        line, row = table.line(number, cells), dict(zip(headers, map(text_of, cells), strict=False))
        handle = row.get("handle") or row.get("url handle", "")
        if line.name:
            products[handle] = line.name, is_active(row.get("status") or row.get("published", ""))
        options = [row.get(f"option{n} value", "") for n in (1, 2, 3)]
        if line.price == "" and not line.sku and not any(options):
            continue
        options = [option for option in options if option and option != "Default Title"]
        title, line.active = products.get(handle, ("", True))
        line.name = f"{title} - {' / '.join(options)}" if title and options else title
        line.sku = line.sku or slugify(" ".join([handle, *options]))
        untracked = row.get("variant inventory tracker", row.get("inventory tracker")) == ""
        if untracked and text_of(line.stock or "0") == "0":
            line.stock = ""  # Shopify writes 0 for what it does not count
        yield line


def _columns(headers: list[str], key: str) -> list[int]:
    known = {
        plain(name)
        for code in languages.CODES
        for name in languages.words("columns", code)["woocommerce"][key]
    }
    return [column for column, header in enumerate(headers) if re.sub(r" \d+", "", header) in known]


def _woocommerce(table: Table, headers: list[str]) -> Iterator[Line]:
    """A variable product is only the parent of its variations, which are what is sold."""
    keys = ("type", "parent", "in_stock", "offer_starts", "offer_ends", "attribute")
    found = {key: _columns(headers, key) for key in keys}
    found["id"] = [column for column, header in enumerate(headers) if header == "id"]
    # "In stock?" is a yes or a no, never a count.
    counts = candidates(
        ["" if column in found["in_stock"] else text for column, text in enumerate(table.headers)]
    )
    table.columns = {field: columns[0] for field, columns in counts.items()}

    def cell(cells: list[Cell], key: str) -> str:
        return text_of(cells[found[key][0]]) if found[key] else ""

    rows = [(table.line(number, cells), cells) for number, cells in table.rows()]
    parents = {key: line for line, cells in rows for key in (line.sku, f"id:{cell(cells, 'id')}") if key}
    today = timezone.now().date().isoformat()
    for line, cells in rows:
        if re.search(r"\b(variable|grouped)\b", cell(cells, "type")):
            continue
        if line.price == line.offer == "":
            table.skip(
                line.row, _("“%(name)s” has no price, so it is not on sale.") % {"name": line.name[:60]}
            )
            continue
        if parent := parents.get(cell(cells, "parent")):
            line.name = line.name or parent.name
            named = set(re.findall(r"\w+", fold(line.name)))
            values = (text_of(cells[column]) for column in found["attribute"])
            unnamed = [value for value in values if not set(re.findall(r"\w+", fold(value))) <= named]
            line.name = " - ".join([line.name, *unnamed])
            line.active = False if parent.active is False else line.active
        if not cell(cells, "offer_starts")[:10] <= today <= (cell(cells, "offer_ends")[:10] or today):
            line.offer = ""
        if not line.sku and cell(cells, "id"):
            line.sku = f"id-{cell(cells, 'id')}"
        if cell(cells, "in_stock") == "0":
            line.stock = "0"
        line.name = html.unescape(line.name)
        yield line
