"""The name to greet a sender by. No name is better than "Hello Purchasing"."""

import re
from functools import cache

from knowledge import languages
from knowledge.text import fold

NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*(?:\.ª|\.)?")
AFFILIATION = re.compile(r"\s[-–—|/@]\s|\s*[(\[|]|\svia\s")
END_OF_A_SIGNED_NAME = re.compile(r"[,;!(|/\d+]|\s[-–—]\s")
SIGNATURE_LINES = 4
LONGEST_LINE = 80
MOST_WORDS = 6


def name_to_greet(display_name: str, text: str) -> str:
    """The sender's own name; for mail from an organisation's address, that of the person who signs."""
    words, signatures = _person(display_name), _signatures(text)
    if words and (_is_given(words[0]) or _is_title(words[0])):
        return _address(words)
    if words and any(_key(signature[0]) == _key(words[0]) for signature in signatures):
        return _address(words)
    for signature in signatures:
        if _is_given(signature[0]) or (_is_title(signature[0]) and len(signature) > 1):
            return _address(signature)
    # An unknown word that begins a long name is more often a firm's than a person's.
    return _address(words) if len(words) <= 3 else ""


def first_name(display_name: str) -> str:
    """As far as the From header alone can tell."""
    return name_to_greet(display_name, "")


def _person(name: str) -> list[str]:
    """Its words, given name first; none if it is plainly not a person's."""
    surname, comma, given = AFFILIATION.split(name.strip(" \"'"))[0].partition(",")
    words = (f"{given} {surname}" if comma and len(surname.split()) == 1 else surname).split()
    if not 0 < len(words) <= MOST_WORDS or not all(NAME_WORD.fullmatch(word) for word in words):
        return []
    telling = {_key(word) for word in words} & _listed("not_people")
    return [] if telling - (_listed("also_surnames") if _is_given(words[0]) else set()) else words


def _signatures(text: str) -> list[list[str]]:
    """What could be a name in the last lines: “Ruth”, “Thanks, Ruth”, “Ruth Ann, School Office”."""
    lines = [line for line in text.splitlines() if line.strip()][1:][-SIGNATURE_LINES:]
    names = []
    for line in (line.strip(" -–—") for line in lines if len(line) <= LONGEST_LINE):
        first, second, *_ = [*END_OF_A_SIGNED_NAME.split(line), ""]
        words = _person(second if _key(first.strip()) in _listed("sign_offs") else first)
        if words and _is_written_as_a_name(words):
            names.append(words)
    return names


def _is_written_as_a_name(words: list[str]) -> bool:
    """Not “Mark it as paid” or “rosa ou azul”."""
    return len(words) == 1 or all(word[0].isupper() or _key(word) in _listed("particles") for word in words)


def _address(words: list[str]) -> str:
    names = [word for word in words if not _is_title(word)]
    if not names or not 2 <= len(names[0].rstrip(".")) <= 24:
        return ""
    if len(names) == 1 and names != words and not _is_given(names[0]):  # "Mrs Bowen", never "Bowen"
        return " ".join(map(_cased, words))
    double = len(names) > 2 and _key(names[0]) in _listed("first_of_two") and _is_given(names[1])
    return " ".join(_cased(name.rstrip(".")) for name in names[: 1 + double])


def _cased(word: str) -> str:
    return word.title() if word.isupper() or word.islower() else word


def _is_given(word: str) -> bool:
    return _key(word).partition("-")[0] in _listed("given")


def _is_title(word: str) -> bool:
    return _key(word) in _listed("titles")


def _key(word: str) -> str:
    return fold(word).replace(".", "")


@cache
def _listed(key: str) -> frozenset[str]:
    """From every language, since a name need not be in that of its mail."""
    return frozenset(languages.in_every_language("names", key))
