"""Separates what the sender just wrote from the history that their program quoted.

The reply-parsing libraries cut at the first marker, which loses answers written between or below
the quotes, forwarded text, and a first mail's own "From:" line. Here a marker counts only with
evidence beside it, and in doubt the text is kept.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from triage.mail.vocabulary import folded, pattern

# Not an mbox's ">From", and not ">100 units".
_QUOTED = re.compile(r"[ \t]{0,8}>(?!From |=|\d+ ?[a-z%]{0,12}\??$)")
_RULE = re.compile(r"\s*[-_=*—–─]{5,}\s*$")
_DAY = re.compile(r"\d[/.-]\d{1,2}[/.-]\d|(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE = re.compile(rf"\d[:h]\d\d|{_DAY.pattern}")
_TIME = re.compile(r"\d[:h.]\d\d")
# "14:20, Ana wrote:" and "14:20 schrieb Ana:", but not a person's "at 14:20 your driver wrote:".
_PROGRAMS_TIME = r"\d[:h.]\d\d(?:[^,]{0,14},|\S{0,3}(?: uhr)? <<wrote_first>>)"
_ADDRESS = re.compile(r"\w@\w")
_LABEL = r"[\s*]{0,12}%s[\s*]{0,12}:"
_ANY_LABEL = re.compile(_LABEL % r"[^\W\d][\w .-]{0,24}")
_KINDS = ("from", "date", "to", "subject")
_DASHES = r"[-_=—–*]{2,40}+ ?"
_MAX_LINE = 400
_MAX_LINES = 5000
_WRAP_WIDTH = 68


@dataclass(frozen=True)
class Context:
    is_reply: bool
    is_forward: bool = False
    recipients: Sequence[str] = ()


def new_text(text: str, context: Context) -> str:
    if context.is_forward:
        return _unquoted(text)
    kept = "\n".join(_Scanner(text, context).new_lines())
    kept = re.sub(r"\n{3,}", "\n\n", kept).strip()
    return kept if kept or context.is_reply else text


class _Scanner:
    def __init__(self, text: str, context: Context) -> None:
        self._lines = text.split("\n")
        self._plain = [" ".join(folded(line[:_MAX_LINE]).split()) for line in self._lines[:_MAX_LINES]]
        self._context = context

    def new_lines(self) -> list[str]:
        kept: list[str] = []
        number = 0
        in_history = False
        while number < len(self._plain):
            quoted = self._is_quoted(number)
            if self._starts_forward(number) and not (quoted and in_history):
                return [*kept, _unquoted("\n".join(self._lines[number:]))]
            # In a first mail, a ">" alone is the sender quoting someone else.
            if quoted and (in_history or self._context.is_reply or self._quote_names_its_author(number)):
                in_history, number = True, self._after_quote(number)
                kept.append("")
            elif after := self._attribution_end(number):
                kept = _without_last_rule([*kept, _words_before_attribution(self._lines[number])])
                if not self._is_quoted(self._next_written(after)):
                    return kept
                in_history, number = True, after
            elif (before := self._text_before_history(number)) is not None:
                after = self._after_headers(number)
                kept = _without_last_rule([*kept, before])
                if not self._is_quoted(after):
                    return kept
                in_history, number = True, after
            else:
                kept.append(self._lines[number])
                number += 1
        return kept + self._lines[number:]

    def _is_quoted(self, number: int) -> bool:
        return number < len(self._lines) and bool(_QUOTED.match(self._lines[number]))

    def _next_written(self, number: int) -> int:
        while number < len(self._lines) and not self._lines[number].strip():
            number += 1
        return number

    def _after_quote(self, number: int) -> int:
        while self._is_quoted(number) or self._is_spilled(number):
            number += 1
        return number

    def _is_spilled(self, number: int) -> bool:
        """The end of a long quoted line, which a server wrapped without its ">"."""
        if not self._is_quoted(number + 1) or not self._lines[number][:1].islower():
            return False
        previous, words = self._lines[number - 1], self._lines[number].split()
        fills_line = _WRAP_WIDTH < len(previous) + len(words[0]) < 100
        return fills_line and len(words) <= 3 and not previous.endswith(("?", ".", ":", "!"))

    def _starts_forward(self, number: int) -> bool:
        marker = pattern(rf"(?:> ?)?(?:{_DASHES}<<forwarded>>.{{0,120}}[-_=*]$|<<forwarded>> ?:$)")
        return bool(marker.match(self._plain[number]))

    def _concerns_us(self, text: str) -> bool:
        """In a first mail, a pasted mail is part of the question, unless it is our own."""
        return self._context.is_reply or any(address in text for address in self._context.recipients)

    def _quote_names_its_author(self, number: int) -> bool:
        """Apple Mail puts "On …, X wrote:" inside the quote."""
        line = self._plain[number].lstrip("> ")
        return bool(pattern(r"<<wrote>> ?:$").search(line) and _DATE.search(line) and _ADDRESS.search(line))

    def _attribution_end(self, number: int) -> int | None:
        """The line after "On Monday, Ana wrote:", which may be wrapped over three."""
        if not self._plain[number] or self._is_quoted(number):
            return None
        line = self._plain[number]
        opens = _opens(line)
        for end in range(number + 1, min(number + 3, len(self._plain)) + 1):
            if end > number + 1:
                if not _wraps_into(line, self._plain[end - 1]):
                    return None
                line = f"{line} {self._plain[end - 1]}"
            if self._is_quoted(self._next_written(end)):
                return end if self._introduces_quote(line, opens) else None
            if self._introduces_unmarked_history(line, opens):
                return end
        return None

    def _introduces_quote(self, line: str, opens: bool) -> bool:
        dated, addressed, wrote = bool(_DATE.search(line)), bool(_ADDRESS.search(line)), _says_wrote(line)
        if self._context.is_reply and line.endswith(":") and (wrote or addressed):
            return True
        stamped = dated and addressed and (line.endswith(":") or (opens and line.endswith(">")))
        return stamped or (wrote and (addressed or (dated and opens)))

    def _introduces_unmarked_history(self, line: str, opens: bool) -> bool:
        """Everything after this line goes, so it takes a program's exactness."""
        if not (":" in line or line.endswith("--")) or not self._concerns_us(line):
            return False
        dated, addressed = bool(_DATE.search(line)), bool(_ADDRESS.search(line))
        address_wrote = bool(pattern(r"[>)\]] ?(?:<<wrote>>|<<wrote_first>>)").search(line)) and addressed
        if _says_wrote(line):
            timed = opens and dated and bool(pattern(_PROGRAMS_TIME).search(line))
            return timed or address_wrote or (dated and addressed) or line.startswith("--")
        # Yahoo goes on in the same line, and Gmail has no verb in some languages.
        return opens and dated and (address_wrote or (addressed and bool(re.search(r">\)? ?:$", line))))

    def _text_before_history(self, number: int) -> str | None:
        """None, unless unmarked history starts in this line; else the sender's words ahead of it."""
        line = self._lines[number]
        if not self._plain[number] or not self._may_start_history(number):
            return None
        if not self._concerns_us(" ".join(self._plain[number : number + 3])):
            return None
        if self._starts_header_block(number) or self._starts_notes_block(number):
            return ""
        # Samsung's program writes the whole mail as one line.
        separator = pattern(rf"{_DASHES}<<original_message>> ?[-_=—–*]{{2}}")
        for dashes in re.finditer(r"(?<![-_=—–*])[-_=—–*]{2}", line[:20_000]):
            run = line[dashes.start() : dashes.start() + 120]
            if separator.match(" ".join(folded(run).split())):
                return line[: dashes.start()]
        bare = pattern(r"\W{0,9}<<original_message>>\W{0,9}$").match(self._plain[number])
        return "" if bare and self._starts_header_block(self._next_written(number + 1)) else None

    def _may_start_history(self, number: int) -> bool:
        return len(self._plain[number]) < 40 or bool(re.search(r":|[-_=—–*]{2}", self._lines[number]))

    def _starts_header_block(self, number: int) -> bool:
        """From:, Sent:, To: and Subject:, as Outlook writes them above the history."""
        if number >= len(self._plain) or not _ANY_LABEL.match(self._plain[number]):
            return False
        block = [line for line in self._plain[number : number + 14] if line][:8]
        labelled = {
            kind: line
            for line in reversed(block)
            for kind in _KINDS
            if pattern(_LABEL % f"<<{kind}_label>>").match(line)
        }
        if block[0] in labelled.values() and "from" in labelled:
            dated = bool(_DATE.search(labelled.get("date", "")))
            addressed = bool(_ADDRESS.search(labelled["from"]))
            exact = ("subject" in labelled and (dated or addressed)) or (dated and addressed)
            # A trip has a From, a To and a Date too, but only Windows Mail puts the time second.
            exact = exact or (
                "to" in labelled and labelled.get("date") == block[1] and bool(_TIME.search(block[1]))
            )
            if exact and (block[0] == labelled["from"] or _ANY_LABEL.match(block[1])):
                return True
        # Yahoo runs the fields together.
        if pattern(_LABEL % "<<from_label>>" + r".{1,150}@.{1,250}<<subject_label>> ?:").match(block[0]):
            return True
        # In a language that is not listed, the shape must do.
        under_rule = any(_RULE.match(line) for line in self._plain[max(number - 2, 0) : number])
        fields = block[:4]
        return (
            under_rule
            and len(fields) == 4
            and all(map(_ANY_LABEL.match, fields))
            and bool(_ADDRESS.search(fields[0]) and _TIME.search(" ".join(fields[1:3])))
        )

    def _starts_notes_block(self, number: int) -> bool:
        """Lotus Notes writes the sender, the time, and then each label on a line of its own."""
        if not _ADDRESS.search(self._plain[number]):
            return False
        block = [line for line in self._plain[number : number + 20] if line]
        return bool(
            len(block) > 4
            and _DATE.search(block[1])
            and all(any(map(pattern(f"<<{kind}_label>>").fullmatch, block)) for kind in ("to", "subject"))
        )

    def _after_headers(self, number: int) -> int:
        """Where the old mail's own text starts."""
        number += 1
        while number < len(self._plain) and _ANY_LABEL.match(self._plain[number]):
            number += 1
        return self._next_written(number)


def _unquoted(text: str) -> str:
    """Some programs mark forwarded text as a quote."""
    return re.sub(r"^> ?", "", text, flags=re.M)


def _words_before_attribution(line: str) -> str:
    """Some phones start "On Monday, … wrote:" in the sender's last line."""
    start = pattern(r"<<attribution_start>> (?:\d|[\w-]{2,13}\.?,? (?:\w{3,9}\.? )?\d)")
    for word in re.finditer(r"(?<![^\W\d_] )(?<!, )[A-Z]|(?<=[a-z] )[A-Z](?=[a-z] )", line[:_MAX_LINE]):
        if start.match(folded(line[word.start() : word.start() + 40])):
            before = line[: word.start()].rstrip()
            return before if re.search(r"\w", before) and not _ADDRESS.search(before) else ""
    return ""


def _opens(line: str) -> bool:
    return bool(pattern(r"\W{0,12}(?:<<attribution_start>>(?![a-z])|\d)").match(line))


def _says_wrote(line: str) -> bool:
    verb = pattern(r"(?<![a-z])(?:<<wrote>>[ -]{0,9}:?[ -]{0,9}$|<<wrote_first>>(?![a-z]).{0,200}:$)")
    return bool(verb.search(line)) and not pattern(r"\b<<you_wrote>>").search(line)


def _wraps_into(line: str, following: str) -> bool:
    """The sender's own "On 12/03 at 10:00 is fine" may also stand right above an attribution."""
    if not following or not _DATE.search(line) or not (_opens(line) or _ADDRESS.search(line)):
        return False
    if _opens(following) and _DAY.search(following):
        return False
    return bool(_DAY.search(line) and _TIME.search(line)) or len(line) + len(following.split()[0]) > 60


def _without_last_rule(lines: list[str]) -> list[str]:
    while lines and (not lines[-1].strip() or _RULE.match(lines[-1][:_MAX_LINE])):
        lines.pop()
    return lines
