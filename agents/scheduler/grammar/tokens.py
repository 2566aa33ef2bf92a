"""Splits text into tokens, each with everything that it may mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from zoneinfo import available_timezones

from agents.scheduler.grammar import zones
from knowledge import languages
from knowledge.text import fold

LONGEST_TEXT = 20_000
LONGEST_PHRASE = 6

_SHAPES = re.compile(
    r"""
      (?P<opaque>https?://\S+ | [\w.+-]{1,64}@[^\W\d][\w.-]+ | [$€£]\s?\d[\d.,]*\d | \d+(?:[.,]\d+)?\s?%)
    | (?P<iana>(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)(?:/[a-z_]+){1,2})
    | (?P<utc>(?:UTC|GMT)\s?[-+−–]\s?(?:1[0-4]|0?\d)(?::?[0-5]\d)?(?!\d))
    | (?P<iso>\d{4}[-/]\d\d[-/]\d\d)(?:T(?=\d)|(?!\d))
    | (?P<date>\d\d?/\d\d?(?:/(?:\d{4}|\d\d))? | \d\d?\.\d\d?\.(?:\d{4}|\d\d) | \d\d?-\d\d?-\d{4})(?![\d/])
    | (?P<clock>\d\d?[:h.][0-5]\d | [012]\d[0-5]\d(?=\s?hrs\b))(?::[0-5]\d)?(?!\d)
    | (?P<digits>\d+)
    | (?P<dotted>[ap]\.\s?m\b)
    | (?P<word>[^\W\d_]\w*(?:'(?:t|m|ll|re|d|ve|clock)\b)? | 's\b)
    | (?P<item>\n[ \t]*(?:[-*•–]|\d[.)])[ \t])
    | (?P<paragraph>\n[ \t]*(?=\n))
    | (?P<stop>[.?!]+)
    | (?P<comma>[,;])
    | (?P<dash>[-–—])
    | (?P<filler>[():/¿¡"“”*])
    | (?P<symbol>\S)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SHORTENED = ("meridiem", "month", "short_weekday", "weekday", "hour", "coming")
_GOES_ON = ("digits", "date", "clock", "comma", "filler", "weekday", "abbreviation", "zone", "place")

_AFTER_A_VERB = ("stop", "comma", "pause", "towards", "agree", "suits", "filler", "or")


@dataclass
class Token:
    text: str  # folded
    raw: str = ""
    meanings: dict[str, str] = field(default_factory=dict)
    joined: bool = False  # no space before it
    opens_line: bool = False
    sentence: int = 0
    offset: int = 0

    def has(self, *kinds: str) -> bool:
        return not self.meanings.keys().isdisjoint(kinds)

    def number(self, kind: str) -> int:
        return int(self.meanings[kind])


class Tokens(list[Token]):
    def at(self, index: int) -> Token:
        """Past either end there is a full stop, which spares every rule a bounds check."""
        return self[index] if 0 <= index < len(self) else Token("", meanings={"stop": ""})

    def skip(self, index: int, *kinds: str) -> int:
        """The next index if this token is of one of the kinds."""
        return index + self.at(index).has(*kinds)


def tokenize(text: str, language: str) -> Tokens:
    lexicon, shapes = _lexicon(language), list(_shapes(text[:LONGEST_TEXT]))
    tokens, index = Tokens(), 0
    while index < len(shapes):
        words = tuple(shape.text for shape in shapes[index : index + LONGEST_PHRASE])
        size = next((size for size in range(len(words), 1, -1) if words[:size] in lexicon), 1)
        token = shapes[index]
        token.meanings = (token.meanings if size == 1 else {}) | lexicon.get(words[:size], {})
        token.text = " ".join(words[:size])
        tokens.append(token)
        index += size
    return _in_sentences(tokens)


def _shapes(text: str) -> Iterator[Token]:
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("’", "'").replace("´", "'")
    end = 0
    for match in _SHAPES.finditer(text):
        kind = match.lastgroup or ""
        raw, gap = match[kind], text[end : match.start()]
        token = Token(fold(raw), raw, joined=not gap, opens_line="\n" in gap or not end, offset=match.start())
        end = match.end()
        match kind:
            case "dotted":
                token.text = f"{token.text[0]}m"
            case "iana":
                token.meanings = {"zone": raw} if raw in _zone_keys() else {}
            case "utc":
                token.meanings = {"zone": _offset(raw)}
            case "digits":
                token.meanings = {"digits": raw, "number": raw} if len(raw) <= 4 and raw.isascii() else {}
            case "item":
                token.meanings = {"or": "", "pause": ""}
            case "paragraph":
                token.meanings = {"stop": ""}
            case "iso" | "date" | "clock" | "stop" | "comma" | "dash" | "filler":
                token.meanings = {kind: token.text}
        yield token


def _offset(raw: str) -> str:
    digits = re.sub(r"\D", "", raw)
    hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
    return f"{'+' if '+' in raw else '-'}{int(hours):02}:{int(minutes):02}"


def _in_sentences(tokens: Tokens) -> Tokens:
    kept, sentence = Tokens(), 0
    for index, token in enumerate(tokens):
        before, after = tokens.at(index - 1), tokens.at(index + 1)
        shortened = token.text == "." and len(before.text) <= 4 and before.has(*_SHORTENED)
        if shortened and (after.has(*_GOES_ON) or after.raw.islower()):
            continue
        # Without its accent, "dá" (it suits) is also the "da" of "saio da aula".
        if token.has("from") and token.raw.isascii() and not after.has(*_AFTER_A_VERB):
            token.meanings.pop("suits", None)
        token.sentence = sentence
        sentence += token.has("stop")
        kept.append(token)
    return kept


@cache
def _zone_keys() -> set[str]:
    return available_timezones()


@cache
def _lexicon(language: str) -> dict[tuple[str, ...], dict[str, str]]:
    data = languages.words("times", language)
    tables = {kind: {"": phrases} for kind, phrases in data["words"].items()}
    tables |= data["values"] | {"abbreviation": zones.ABBREVIATIONS}
    lexicon: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for kind, table in tables.items():
        for value, phrases in table.items():
            for phrase in phrases:
                lexicon[tuple(shape.text for shape in _shapes(phrase))][kind] = value
    for name, key in zones.places(language).items():
        lexicon.setdefault(tuple(shape.text for shape in _shapes(name)), {"place": key})
    for weekday, (name, *_) in data["values"]["weekday"].items():
        for slip in _slips(fold(name)):
            lexicon.setdefault((slip,), {"short_weekday": weekday})
    return dict(lexicon)


def _slips(word: str) -> Iterator[str]:
    """With an inner letter dropped, doubled or swapped. Other slips make too many real words."""
    for index in range(1, len(word) - 1):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield head + letter * 2 + tail
        yield head + tail[0] + letter + tail[1:]
        if len(word) > 5:
            yield head + tail
