"""The model-labelled example mails in each language's `examples/` folder.

A file is named for the category of its mails and holds one a line: `subject >> sentence | sentence`.
The subject may be left out. A sentence has the file's category unless it starts with a code and a colon:
a letter of `CATEGORY_CODES` for each category, or `-` for none, then `!` if it makes the mail urgent.

`opening.txt` and `closing.txt` hold what anyone may put around a mail, such as small talk and disclaimers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.languages import FOLDER

CATEGORY_CODES = {
    "P": "product", "Q": "policy", "M": "meeting", "O": "order", "C": "complaint",
    "B": "business", "X": "other", "T": "thanks", "N": "newsletter", "S": "spam", "A": "automated",
}  # fmt: skip
PADDING = ("opening", "closing")
_CODE = re.compile(rf"([{''.join(CATEGORY_CODES)}]*|-)(!?):\s*")


@dataclass(frozen=True)
class LabelledSentence:
    text: str
    categories: tuple[str, ...]
    urgent: bool


@dataclass(frozen=True)
class Example:
    language: str
    kind: str  # the name of its file
    subject: str
    sentences: tuple[LabelledSentence, ...]

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)


def examples(language: str) -> Iterator[Example]:
    for path in sorted((FOLDER / language / "examples").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("#"):
                subject, _, body = line.rpartition(">>")
                sentences = tuple(_sentence(part.strip(), path.stem) for part in body.split("|"))
                yield Example(language, path.stem, subject.strip(), sentences)


def _sentence(part: str, category: str) -> LabelledSentence:
    code = _CODE.match(part)
    if not code:
        return LabelledSentence(part, () if category in PADDING else (category,), urgent=False)
    letters, urgent = code.groups()
    named = tuple(CATEGORY_CODES[letter] for letter in letters.strip("-")) if letters else (category,)
    return LabelledSentence(part[code.end() :], named, urgent=bool(urgent))
