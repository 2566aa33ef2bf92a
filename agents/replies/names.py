"""The name to greet a sender by. No name is better than "Hello Purchasing"."""

import re

from knowledge.languages import in_every_language
from knowledge.text import fold

NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*\.?")
AFFILIATION = re.compile(r"\s[-–—|/@]\s|\s*[(\[|]|\svia\s")


def first_name(display_name: str) -> str:
    name = AFFILIATION.split(display_name.strip(" \"'"))[0]
    surname, comma, given = name.partition(",")
    words = (f"{given} {surname}" if comma and len(surname.split()) == 1 else surname).split()
    titles = in_every_language("names", "titles")
    words = [word for word in words if fold(word).rstrip(".") not in titles]
    if not 0 < len(words) <= 6 or not all(NAME_WORD.fullmatch(word) for word in words):
        return ""
    if {fold(word).rstrip(".") for word in words}.intersection(in_every_language("names", "not_people")):
        return ""
    first = words[0]
    if len(first.rstrip(".")) < 2 or len(first) > 24:
        return ""
    return first.title() if first.isupper() or first.islower() else first
