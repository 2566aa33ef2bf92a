"""Turns product names and customers' words into the same terms, so that they can be compared."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal

from knowledge import languages
from knowledge.text import fold

Kind = Literal["word", "number", "measure", "code", "mark"]

_NUMBER = r"[0-9]{1,12}(?:/[0-9]{1,2}(?![0-9/])|(?:[.,][0-9]{1,4}){0,3})"
_PIECES = re.compile(rf"({_NUMBER})|([^\W\d_]+(?:['’][^\W\d_]+)?)|(''|\S)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[.,][0-9]{3})+")
_SPELLED = str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "×": "x", "”": '"', "″": '"', "’": "'", "´": "'"}
)


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str  # folded
    term: str
    start: int
    end: int
    number: str = ""  # of a number or measure, as written but in one notation
    dimension: str = ""  # a measure's base unit, or a code's letters
    written: str = ""  # a word, with its accents


@cache
def _endings() -> list[tuple[str, str]]:
    endings = languages.in_every_language("products", "endings")
    return sorted(((old, new) for old, new in endings), key=lambda pair: -len(pair[0]))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """One form for singular and plural. Gender stays, since "bola" is not "bolo"."""
    word = word.removesuffix("'s").replace("'", "")
    for old, new in _endings():
        # Short words keep their vowel, or "tape" would be "tap".
        shortest = 4 if old.startswith("e") and not new else 3
        if word.endswith(old) and len(word) - len(old) + len(new) >= shortest:
            return word.removesuffix(old) + new
    return word


@cache
def units() -> dict[str, tuple[str, Decimal]]:
    """Each spelling of a unit, with its base unit and how many of those it is."""
    table: dict[str, tuple[str, Decimal]] = {}
    for code in languages.CODES:
        for size, spellings in languages.words("products", code)["units"].items():
            factor, base = size.split()
            table |= {fold(spelling): (base, Decimal(factor)) for spelling in spellings.split()}
    return table


def value_of(text: str) -> Decimal | None:
    if _THOUSANDS.fullmatch(text):
        return Decimal(re.sub(r"\D", "", text))
    if "/" in text or len(re.findall(r"\D", text)) > 1:
        return None
    return Decimal(text.replace(",", "."))


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def number_token(text: str, start: int, end: int) -> Token:
    value = value_of(text)
    number = text if value is None else _plain(value)
    return Token("number", text, number, start, end, number)


def measure_token(number: Token, unit: str, end: int) -> Token:
    base, factor = units()[unit]
    value = value_of(number.number.replace(".", ",") + "0" * ("." in number.number))
    if value is None and base in ("g", "ml") and (parts := re.fullmatch(r"(\d)/([1-9])", number.number)):
        value = Decimal(parts[1]) / Decimal(parts[2])
    size = number.number if value is None else _plain(value * factor)
    return Token("measure", number.text + unit, size + base, number.start, end, number.number, base)


def tidy(text: str) -> str:
    """The text that token positions refer to."""
    return unicodedata.normalize("NFC", text).translate(_SPELLED)


def _pieces(text: str) -> list[Token]:
    pieces = []
    for found in _PIECES.finditer(text):
        if found[1]:
            pieces.append(number_token(found[1], *found.span()))
        else:
            folded = fold(found[0])
            kind: Kind = "word" if found[2] else "mark"
            pieces.append(Token(kind, folded, stem(folded), *found.span(), written=found[0].lower()))
    return pieces


def _unit_after(pieces: list[Token], at: int) -> int | None:
    """Where the unit of the number at `at` is, as in 2m, 2 m and 2-metre."""
    number, unit = pieces[at], at + 1
    if unit + 1 < len(pieces) and pieces[unit].text == "-" and pieces[unit].start == number.end:
        unit += 1
    if unit >= len(pieces) or pieces[unit].text not in units():
        return None
    if pieces[unit].start > pieces[unit - 1].end:
        after = pieces[unit + 1] if unit + 1 < len(pieces) else None
        starts_code = after and after.start == pieces[unit].end and after.kind == "number"
        if starts_code or pieces[unit].text in _attached_units():
            return None
    return unit


@cache
def _attached_units() -> set[str]:
    return set(" ".join(languages.in_every_language("products", "attached_units")).split())


def tokens(text: str) -> list[Token]:
    """Words, numbers, measures (2 m), codes (A4) and marks, from text that went through `tidy`."""
    pieces, found, at = _pieces(text), list[Token](), 0
    while at < len(pieces):
        piece, last = pieces[at], found[-1] if found else None
        at += 1
        if piece.kind != "number":
            found.append(piece)
        elif last and last.kind == "word" and last.end == piece.start and last.text != "x":
            code = last.text + piece.number
            found[-1] = Token("code", code, code, last.start, piece.end, piece.number, last.text)
        elif (unit := _unit_after(pieces, at - 1)) is not None:
            found.append(measure_token(piece, pieces[unit].text, pieces[unit].end))
            at = unit + 1
        else:
            found.append(piece)
    return found


def sku_term(sku: str) -> str:
    return "#" + re.sub(r"[\W_]", "", fold(sku))


def of_name(found: list[Token]) -> set[str]:
    """Also the other ways to space a name: HS300 and HS 300, wifi and Wi-Fi."""
    found = [token for token in found if token.kind != "mark"]
    terms = {token.term for token in found} | {token.number for token in found if token.number}
    terms |= {stem(token.dimension) for token in found if token.kind == "code"}
    for first, second in pairwise(found):
        if first.kind == "word" and second.number and second.kind != "code" and len(first.text) <= 4:
            terms.add(first.text + second.number)
        elif first.kind == second.kind == "word" and len(first.text) <= 5 and len(second.text) <= 5:
            terms.add(stem(first.text + second.text))
    return terms


def of_product(sku: str, name: str, aliases: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """A product's terms, and the spelling of those that are words. Abbreviations are also kept dotted."""
    terms, words = {sku_term(sku)}, dict[str, str]()
    for text in map(tidy, (name, *aliases)):
        found = tokens(text)
        terms |= of_name(found)
        words |= {
            t.term: text[t.start : t.end].lower() for t in found if t.kind == "word" and len(t.text) < 40
        }
        words |= {
            t.text + ".": t.text for t in found if 2 < len(t.text) < 12 and text[t.end : t.end + 1] == "."
        }
    return sorted(term for term in terms if len(term) <= 120), words


def size_of(token: Token) -> Decimal | None:
    """A measure in its base unit."""
    size = token.term.removesuffix(token.dimension)
    return Decimal(size) if token.kind == "measure" and re.fullmatch(r"\d+(\.\d+)?", size) else None
