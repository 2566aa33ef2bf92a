"""Recognises a catalogue's headers in every language."""

import re
from collections.abc import Sequence
from functools import cache

from knowledge import languages
from knowledge.text import fold

HEADER_SEARCH_ROWS = 50
FIELDS = ("sku", "name", "price", "offer", "stock", "aliases", "active")

_CONNECTIVES = {"de", "do", "da", "del", "of"}
_LOOSE = 1000


def plain(header: object) -> str:
    """“Preço de Venda (R$)”, “preco_venda” and “PrecoVenda” are one header."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*?\)|\[.*?\]|R\$", " ", str(header)[:100])
    return " ".join(word for word in re.findall(r"[^\W_]+|#", fold(text)) if word not in _CONNECTIVES)


@cache
def _ranks(field: str) -> dict[str, int]:
    ranks: dict[str, int] = {}
    for code in languages.CODES:
        for rank, header in enumerate(languages.words("columns", code)[field]):
            ranks[plain(header)] = min(rank, ranks.get(plain(header), rank))
    return ranks


@cache
def vocabulary(key: str) -> frozenset[str]:
    """What cells or headers say, in every language. A string in the data is a list of single words."""
    lists = (languages.words("columns", code)[key] for code in languages.CODES)
    return frozenset(
        fold(text) for texts in lists for text in (texts.split() if isinstance(texts, str) else texts)
    )


def _rank(field: str, header: object) -> int | None:
    """Lower is better. A known header with more words after it, like “Price EUR”, comes last."""
    words = plain(header).split()
    if vocabulary("unrelated").intersection(re.findall(r"[^\W_]+", fold(str(header)[:100]))):
        # “Status” and “Price (incl. tax)” are known; “Price (cost)” is another figure.
        bracketed = re.findall(r"\((\w+)\)", fold(str(header)[:100]))
        return None if vocabulary("unrelated").intersection(bracketed) else _ranks(field).get(" ".join(words))
    for length in range(len(words), 0, -1):
        if (rank := _ranks(field).get(" ".join(words[:length]))) is not None:
            if length == len(words):
                return rank
            return _LOOSE + rank if field in ("price", "stock", "sku") and len(words) <= 4 else None
    return None


def candidates(headers: Sequence[object]) -> dict[str, list[int]]:
    """Each field's best columns. More than one means that the file is ambiguous."""
    ranked = sorted(
        (rank, FIELDS.index(field), column)
        for column, header in enumerate(headers)
        if header
        for field in FIELDS
        if (rank := _rank(field, header)) is not None
    )
    found: dict[str, list[int]] = {}
    best: dict[str, int] = {}
    for rank, position, column in ranked:
        field = FIELDS[position]
        if not any(column in taken for taken in found.values()) and best.setdefault(field, rank) == rank:
            found.setdefault(field, []).append(column)
    if "price" not in found and "offer" in found:
        found["price"] = found.pop("offer")
    if "sku" not in found and "name" in found:
        # “Item, Description, Price”: the vaguest name is the code.
        names = [column for _rank, position, column in ranked if FIELDS[position] == "name"]
        if len(names) > 1 and plain(headers[names[-1]]) in vocabulary("code_or_name"):
            found["sku"] = names[-1:]
    return found


def recognised(headers: Sequence[object]) -> int:
    return len(candidates(headers[:100]))


def variant_columns(headers: Sequence[object]) -> list[int]:
    return [column for column, header in enumerate(headers) if plain(header) in _ranks("variant")]
