"""Places and their regions, so that Spain finds a rule for Europe, and Mallorca one for the Balearics."""

from functools import cache

from babel import Locale

from knowledge import languages

MARK = "@"
LOCAL = "@~"  # a place within a country
_UNION = "AT BE BG HR CY CZ DK EE FI FR DE GR HU IE IT LV LT LU MT NL PL PT RO SK SI ES SE"
_SOUTH_AMERICA = "AR BO BR CL CO EC GY PY PE SR UY VE"
_CENTRAL_AMERICA = "BZ CR SV GT HN NI PA"
# Keyed by the regions' codes in Babel.
MEMBERS = {
    "EU": _UNION,
    "150": f"{_UNION} GB CH NO IS UA RS AD",
    "005": _SOUTH_AMERICA,
    "013": _CENTRAL_AMERICA,
    "003": "US CA MX",
    "419": f"{_SOUTH_AMERICA} {_CENTRAL_AMERICA} MX CU DO",
    "142": "CN JP KR IN ID TH VN PH SG MY TW HK IL AE SA",
    "002": "AO MZ CV ZA NG KE EG MA GH",
    "009": "AU NZ",
}


def names(language: str) -> list[tuple[str, str]]:
    """Each place's names in a language, with its term."""
    territories = Locale.parse(languages.locale(language)).territories
    codes = {*MEMBERS, *" ".join(MEMBERS.values()).split()}
    others = languages.words("documents", language)["places"]
    countries = [
        (name, f"{MARK}{code}")
        for code in sorted(codes)
        for name in (territories[code], *others.get(code, ()))
    ]
    return [*countries, *((name, f"{LOCAL}{name}") for name in _local_places())]


def is_place(term: str) -> bool:
    return term.startswith(MARK)


def is_local(term: str) -> bool:
    return term.startswith(LOCAL)


def is_country(term: str) -> bool:
    return is_place(term) and not is_local(term) and term.removeprefix(MARK) not in MEMBERS


def regions_of(term: str) -> list[str]:
    code = term.removeprefix(MARK)
    return [f"{MARK}{region}" for region, members in MEMBERS.items() if code in members.split()]


def regions_around(term: str) -> list[str]:
    """The words by which a table of delivery charges would name a local place's region."""
    return _local_places()[term.removeprefix(LOCAL)]


@cache
def region_words() -> frozenset[str]:
    return frozenset(word.lower() for words in _local_places().values() for word in words)


@cache
def _local_places() -> dict[str, list[str]]:
    """From every language, since a customer may write to a Spanish shop in English."""
    regions: dict[str, list[str]] = {}
    for code in languages.CODES:
        for words, members in languages.words("documents", code)["regions"].items():
            for name in members.split(", "):
                regions.setdefault(name, []).extend(words.split())
    return regions
