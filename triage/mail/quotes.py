"""Separates what the sender just wrote from the history that their program quoted.

The reply-parsing libraries cut at the first marker, which loses answers written between or below
the quotes, forwarded text, and a first mail's own "From:" line. Here a marker counts only with
evidence beside it, and in doubt the text is kept.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from triage.mail.vocabulary import folded, pattern

_QUOTED = re.compile(r"[ \t]{0,8}>(?!From |=|[ \t]?\d+ ?[a-z%]{0,6}$)")
_RULE = re.compile(r"\s*[-_=*—–─]{5,}\s*$")
_DATE = re.compile(r"\d[:h]\d\d|\d[/.-]\d{1,2}[/.-]\d|(?<!\d)(?:19|20)\d\d(?!\d)")
_TIME = re.compile(r"\d[:h.]\d\d")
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
        return text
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
        in_history = self._context.is_reply  # whether a ">" marks history, or is the sender's own
        while number < len(self._plain):
            if self._starts_forward(number):
                break
            if self._is_quoted(number) and (in_history or self._quote_names_its_author(number)):
                in_history, number = True, self._after_quote(number)
                kept.append("")
            elif after := self._attribution_end(number):
                if not self._is_quoted(self._next_written(after)):
                    return _without_last_rule(kept)
                in_history, number, kept = True, after, _without_last_rule(kept)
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
        opening = pattern(r"\W{0,12}(?:<<attribution_start>>(?![a-z])|\d)")
        may_wrap = opening.match(self._plain[number])
        for end in range(number + 1, min(number + (3 if may_wrap else 1), len(self._plain)) + 1):
            last = self._plain[end - 1]
            # "On Friday is fine" may stand right above the real attribution.
            if end > number + 1 and (
                not last or (opening.match(last) and _DATE.search(last) and last[0].isalpha())
            ):
                return None
            joined = " ".join(self._plain[number:end])
            if (end == number + 1 or _DATE.search(self._plain[number])) and self._is_attribution(
                joined, opens=bool(may_wrap), quote_follows=self._is_quoted(self._next_written(end))
            ):
                return end
        return None

    def _is_attribution(self, line: str, *, opens: bool, quote_follows: bool) -> bool:
        if ":" not in line and not quote_follows and "--" not in line:
            return False
        dated, addressed = bool(_DATE.search(line)), bool(_ADDRESS.search(line))
        says_wrote = pattern(
            r"(?<![a-z])(?:<<wrote>>[ -]{0,9}:?[ -]{0,9}$|<<wrote_first>>(?![a-z]).{0,200}:$)"
        )
        wrote = bool(says_wrote.search(line)) and not pattern(r"\b<<you_wrote>>").search(line)
        if quote_follows:
            if self._context.is_reply and line.endswith(":") and (wrote or addressed):
                return True
            stamped = dated and addressed and (line.endswith(":") or (opens and line.endswith(">")))
            return stamped or (wrote and (addressed or (dated and opens)))
        # With no ">" below it, everything after this line goes, so it takes a program's exactness.
        if not self._concerns_us(line):
            return False
        if wrote:
            return (
                (opens and dated and (addressed or bool(_TIME.search(line))))
                or (addressed and (dated or bool(pattern(r"[>)\]] ?<<wrote>>").search(line))))
                or (line.startswith("--") and line.endswith("--"))
            )
        runs_on = pattern(r"[>)] ?<<wrote>> ?:").search(line)  # Yahoo goes on in the same line
        return opens and dated and addressed and bool(runs_on or re.search(r">\)? ?:$", line))

    def _text_before_history(self, number: int) -> str | None:
        """None, unless unmarked history starts in this line; else the sender's words ahead of it."""
        line = self._lines[number]
        if not self._plain[number] or not self._may_start_history(number):
            return None
        if not self._concerns_us(" ".join(self._plain[number : number + 3])):
            return None
        if self._starts_header_block(number):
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
            # A gift card or a trip has a From, a To and a Date too, but no Subject or address.
            exact = ("subject" in labelled and (dated or addressed)) or (dated and addressed)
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

    def _after_headers(self, number: int) -> int:
        """Where the old mail's own text starts."""
        number += 1
        while number < len(self._plain) and _ANY_LABEL.match(self._plain[number]):
            number += 1
        return self._next_written(number)


def _without_last_rule(lines: list[str]) -> list[str]:
    while lines and (not lines[-1].strip() or _RULE.match(lines[-1][:_MAX_LINE])):
        lines.pop()
    return lines
