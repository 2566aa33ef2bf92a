"""Time zones as people name them. A zone travels as an IANA key, or as an offset like +01:00."""

from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from babel import Locale
from babel.core import get_global

from knowledge import languages

MINE, THE_SHOPS = "mine", "shop"

# People write EST all year round, and mean the clock in New York.
ABBREVIATIONS = {
    "America/New_York": ["et", "est", "edt"],
    "America/Chicago": ["ct", "cst", "cdt"],
    "America/Denver": ["mt", "mst", "mdt"],
    "America/Los_Angeles": ["pt", "pst", "pdt"],
    "America/Sao_Paulo": ["brt"],
    "America/Argentina/Buenos_Aires": ["art"],
    "America/Bogota": ["cot"],
    "America/Santiago": ["clt", "clst"],
    "Europe/London": ["bst"],
    "Europe/Lisbon": ["wet", "west"],
    "Europe/Paris": ["cet", "cest"],
    "Europe/Athens": ["eet", "eest"],
    "Africa/Johannesburg": ["sast"],
    "Asia/Kolkata": ["ist"],
    "Asia/Singapore": ["sgt"],
    "Asia/Tokyo": ["jst"],
    "Australia/Sydney": ["aest", "aedt"],
    "Pacific/Auckland": ["nzst", "nzdt"],
    "+00:00": ["utc", "gmt"],
}
# Also words or tax codes, so they count only beside an hour.
ALSO_WORDS = ("art", "cest", "cot", "cst", "wet", "west")
# The zones of the oceans are named Christmas, Easter, Reunion and Wake.
_CONTINENTS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/")


def places(language: str) -> dict[str, str]:
    """Each zone's city, and each country that has one zone, by name in this language and in English."""
    named: dict[str, str] = {}
    for locale in (Locale("en"), Locale.parse(languages.locale(language))):
        for country, keys in get_global("territory_zones").items():
            for key in (key for key in keys if key.startswith(_CONTINENTS)):
                named[key.rpartition("/")[2].replace("_", " ")] = key
                if city := locale.time_zones.get(key, {}).get("city"):
                    named[city] = key
                if len(keys) == 1 and country in locale.territories:
                    named[locale.territories[country]] = key
    return named


def zone_named(name: str) -> tzinfo:
    if name[0] not in "+-":
        return ZoneInfo(name)
    hours, minutes = name[1:].split(":")
    offset = timedelta(hours=int(hours), minutes=int(minutes))
    return timezone(-offset if name[0] == "-" else offset)


def offset_name(moment: datetime) -> str:
    offset = f"{moment:%z}"
    return f"{offset[:3]}:{offset[3:5]}"
