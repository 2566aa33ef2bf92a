"""Bytes in, numbered rows of cells out: CSV with any usual separator and encoding, or xlsx."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from knowledge.catalogue.files.columns import HEADER_SEARCH_ROWS, recognised
from knowledge.catalogue.files.problems import CatalogueError
from knowledge.text import as_utf8, storable

ROW_LIMIT = 500_000
BYTE_LIMIT = 200 * 2**20
UNPACKED_LIMIT = 400 * 2**20
PACKING_LIMIT = 100  # real workbooks unpack to about ten times their size
COLUMN_LIMIT = 500
EXCEL_ROWS = 2**20
SEPARATORS = ",;\t|"

Cell = str | Decimal  # a Decimal is a workbook's number, which no notation can confuse
Row = tuple[int, list[Cell]]

_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u00ad\x1a"))


@dataclass
class Sheet:
    name: str
    rows: Iterator[Row]
    separated: bool = False  # text, in which a stray separator shifts the cells after it


def too_many_rows() -> CatalogueError:
    return CatalogueError(_("The file has more than %(limit)s rows.") % {"limit": f"{ROW_LIMIT:,}"})


def check_size(size: int) -> None:
    if size > BYTE_LIMIT:
        raise CatalogueError(_("The file is larger than %(limit)s MB.") % {"limit": BYTE_LIMIT >> 20})


def sheets_in(content: bytes) -> Iterator[Sheet]:
    check_size(len(content))
    if content.startswith(b"PK\x03\x04"):
        yield from _workbook(content)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise CatalogueError(_("This is an old .xls file or has a password. Save it as plain xlsx or CSV."))
    elif content.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")):
        raise CatalogueError(_("This is not a CSV, TSV or xlsx file."))
    else:
        yield Sheet("", _text_rows(_decode(content)), separated=True)


def _clean(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", storable(text).translate(_INVISIBLE))
    return " ".join(text.split())


def _decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    if (text := as_utf8(content)) is not None:
        return text
    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
    if (best := from_bytes(content, cp_isolation=encodings, threshold=1.0).best()) is None:
        raise CatalogueError(_("The file’s text encoding is not known. Save it as CSV UTF-8."))
    return str(best).lstrip("\ufeff")


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The one that reveals the most known headers. Counting marks fails on decimal commas and titles."""
    lines = text[:30_000].splitlines()[:HEADER_SEARCH_ROWS]

    def headers(separator: str) -> int:
        return max((recognised(row) for line in lines for row in _split(line, separator)), default=0)

    return max(SEPARATORS, key=headers)


def _text_rows(text: str) -> Iterator[Row]:
    # A shop's export may hold a whole web page in one cell.
    csv.field_size_limit(BYTE_LIMIT)
    separator = _separator(text)
    if max(text.count("\n"), text.count("\r")) > ROW_LIMIT:
        filled = filter(any, _split(text, separator))
        if next(islice(filled, ROW_LIMIT + HEADER_SEARCH_ROWS, None), None):
            raise too_many_rows()
    for number, cells in enumerate(_split(text, separator), 1):
        if any(cells):
            yield number, [_clean(cell) for cell in cells[:COLUMN_LIMIT]]


def _workbook(content: bytes) -> Iterator[Sheet]:
    import openpyxl

    try:
        _check_archive(content)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
    except CatalogueError:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl share no base class
        raise _damaged() from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield Sheet(sheet.title if len(book.worksheets) > 1 else "", _sheet_rows(sheet))


def _damaged() -> CatalogueError:
    return CatalogueError(_("The file is damaged, or is not an xlsx workbook. Save it as xlsx or CSV."))


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(UNPACKED_LIMIT, max(PACKING_LIMIT * len(content), 20 * 2**20)):
            raise CatalogueError(
                _("The workbook unpacks to %(size)s MB, which is too large.") % {"size": unpacked >> 20}
            )
        rows = 0
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as member:
                    rows += _count_filled_rows(iter(lambda: member.read(2**22), b""))
        if rows > ROW_LIMIT + HEADER_SEARCH_ROWS:
            raise too_many_rows()


def _count_filled_rows(chunks: Iterable[bytes]) -> int:
    """Near enough to refuse a huge sheet in a second. Parsing it would take a minute."""
    return sum(b"</v>" in row or b"</is>" in row for chunk in chunks for row in chunk.split(b"</row>")[:-1])


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write wrong ones, which would cut the sheet short
    try:
        for number, row in enumerate(islice(sheet.iter_rows(), EXCEL_ROWS), 1):
            cells = [_cell(cell) for cell in row[:COLUMN_LIMIT]]
            if any(cell != "" for cell in cells):
                yield number, cells
    except Exception as error:
        raise _damaged() from error


def _cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else _clean(str(value))
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return Decimal(value if isinstance(value, int) else f"{value:.15g}")
