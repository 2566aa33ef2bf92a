"""What a text asserts, in a form that can be compared with the evidence, across languages."""

import re
from decimal import Decimal
from functools import cache
from typing import Any

from babel.dates import get_day_names, get_month_names

from knowledge import languages
from knowledge.text import fold

STEM = 5
MONEY = "money"

_ADDRESS = re.compile(
    r"(?:https?://|www\.)[^\s<>]+|(?<![\w.+-])(?:[\w.+-]+@)?(?:[\w-]+\.)+[a-z]{2,}\b(?:/[^\s<>]*)?", re.I
)
_NUMBER = r"\d+(?:[.,\u00a0\u202f]\d+)*"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d_]+(?:'[a-z]+)?|[%$€£]")
_LIST_NUMBER = re.compile(r"^\s*\d[.)]\s", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n+")
_UNIT_REACH = 4
_CURRENCIES = ("$", "€", "£", "brl", "eur", "usd", "gbp")


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if any(map(str.isalnum, part))]


def addresses(text: str) -> set[str]:
    """Links, domains and e-mail addresses."""
    return {found.rstrip(".,;:!?)\"'”/").lower() for found in _ADDRESS.findall(text)}


def figures(text: str, language: str) -> dict[tuple[Decimal, str], str]:
    """Each number with its unit ("" if it has none), and how the text writes it."""
    tokens = _tokens(_LIST_NUMBER.sub("", _ADDRESS.sub(" ", text)))
    found = {}
    for index, token in enumerate(tokens):
        spelt = _words(language)["numbers"].get(token)
        if token[0].isdecimal() or spelt:
            unit = _unit(tokens, index, language)
            # Spelt out and without a unit, a small number is as likely to be an article or "both".
            if not spelt or unit or spelt > 2:
                found[Decimal(spelt) if spelt else value(token), unit] = token
    return found


def value(number: str) -> Decimal:
    """Reads 1.234,50 and 1,234.50 alike: only a last group of three digits is not a fraction."""
    *groups, last = re.split(r"\D", number)
    if groups and (len(last) != 3 or groups == ["0"]):
        return Decimal(f"{''.join(groups)}.{last}")
    return Decimal("".join(groups) + last)


def dates(text: str, language: str) -> dict[str, str]:
    """The weekdays and months that are named, by a key that all languages share."""
    names = _calendar(language)
    # Case tells "May" from "may" where a language capitalises its months.
    words = re.findall(r"[^\W\d_]+", text)
    forms = {
        form: word
        for word in words
        for base in (word, word.lower())
        for form in (base, base.removesuffix("s"))
    }
    return {names[form]: word for form, word in forms.items() if form in names}


def commitments(text: str, language: str) -> dict[str, str]:
    """The kinds of promise or claim that are made (a refund, a shipment…), and the words that make them."""
    return _kinds("commitments", text, language)


def conditions(text: str, language: str) -> dict[str, str]:
    """The kinds of restriction that are made (only, except, unused…), and the words that make them."""
    return _kinds("conditions", text, language)


def is_negative(sentence: str, language: str) -> bool:
    plain = " ".join(_tokens(sentence))
    for idiom in _words(language)["not_negations"]:
        plain = plain.replace(idiom, "")
    return any(word in _words(language)["negations"] or word.endswith("n't") for word in plain.split())


def stems(text: str, language: str) -> set[str]:
    """The words that carry meaning, cut short so that inflections match."""
    empty = _empty_words(language)
    words = (word.partition("'")[0] for word in _tokens(text))
    return {
        word.rstrip("s")[:STEM] for word in words if word.isalpha() and len(word) > 2 and word not in empty
    }


def _kinds(table: str, text: str, language: str) -> dict[str, str]:
    plain = " ".join(_tokens(text))
    found = {kind: re.search(rf"\b(?:{words})\b", plain) for kind, words in _words(language)[table].items()}
    return {kind: match[0] for kind, match in found.items() if match}


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold(re.sub(r"(?<=\d)[\u00a0\u202f](?=\d{3})", "", text).replace("’", "'")))


def _unit(tokens: list[str], index: int, language: str) -> str:
    units = _units(language)
    if index and tokens[index - 1] in _CURRENCIES:
        return MONEY
    for token in tokens[index + 1 : index + 1 + _UNIT_REACH]:
        if token in units:
            is_next_price = token in "$£" or (units[token] == MONEY and token != tokens[index + 1])
            return "" if is_next_price else units[token]
        is_number = token[0].isdecimal() or token in _words(language)["numbers"]
        if not is_number and token not in _words(language)["before_unit"]:
            break
    return ""


def _words(language: str) -> dict[str, Any]:
    return languages.words("review", language)


@cache
def _units(language: str) -> dict[str, str]:
    named = {word: unit for unit, words in _words(language)["units"].items() for word in words}
    return {"%": "percent", **dict.fromkeys(_CURRENCIES, MONEY), **named}


@cache
def _empty_words(language: str) -> frozenset[str]:
    return frozenset(f"{_words(language)['grammar']} {_words(language)['courtesy']}".split())


@cache
def _calendar(language: str) -> dict[str, str]:
    locale = languages.locale(language)
    days = {name.partition("-")[0]: f"day {day}" for day, name in get_day_names(locale=locale).items()}
    return days | {name: f"month {month}" for month, name in get_month_names(locale=locale).items()}
