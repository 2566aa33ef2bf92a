"""Countries and regions, so that a question about Spain finds a rule for Europe."""

from babel import Locale

from knowledge import languages

MARK = "@"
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
    return [
        (name, f"{MARK}{code}")
        for code in sorted(codes)
        for name in (territories[code], *others.get(code, ()))
    ]


def is_country(term: str) -> bool:
    return term.startswith(MARK) and term.removeprefix(MARK) not in MEMBERS


def regions_of(term: str) -> list[str]:
    code = term.removeprefix(MARK)
    return [f"{MARK}{region}" for region, members in MEMBERS.items() if code in members.split()]
