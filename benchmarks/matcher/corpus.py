r"""Reads the labelled shops in shops/.

A file has the catalogue's language, its products (SKU|name|alias…), a line of ---, and a mail a line:

    Curtains|I'd like <two> {blackout curtains} in {green},\nand <2 one> {2 rail}. => CO1:2 RA1:1

Some shops mark the words that say {what is wanted} and <how many>; a digit tells the later products apart.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from django.db import transaction

from agents import classifier, inventory
from agents.state import Mail, Reading
from agents.trace import Trace
from benchmarks.mails import mail_of
from knowledge.catalogue import terms
from knowledge.catalogue.importing import import_bytes
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.parsing import Parsed
from knowledge.models import Shop

SEVERAL, NOT_SOLD, NOTHING = "several", "not sold", "nothing"
Wanted = dict[str, int] | str  # quantities by SKU, or one of the three above

_MARK = re.compile(r"([{<])(?:([1-9]) )?([^{}<>]+)[}>]")


@dataclass
class Mark:
    span: range  # in the mail's text
    counts: bool
    product: int  # from 0, in the order of the label


@dataclass
class Case:
    mail: Mail
    wanted: Wanted
    marks: list[Mark]

    @cached_property
    def reading(self) -> Reading:
        return classifier.read(self.mail, Trace("classifier"))

    def parsed(self) -> Parsed:
        mail, sentences = self.mail, inventory.topics_in(self.reading)
        return Parsed(mail["text"], self.reading["language"], sentences=sentences, subject=mail["subject"])

    def mark_of(self, word: Word, parsed: Parsed) -> Mark | None:
        return next(
            (mark for mark in self.marks if word.token.end - 1 - parsed.body_start in mark.span), None
        )


@dataclass
class LabelledShop:
    name: str
    language: str
    products: list[list[str]]
    cases: list[Case]

    @property
    def is_marked(self) -> bool:
        return any(case.marks for case in self.cases)

    @contextmanager
    def opened(self) -> Iterator[None]:
        file = io.StringIO()
        lines = ((sku, name, "|".join(aliases), 10) for sku, name, *aliases in self.products)
        csv.writer(file).writerows([("sku", "name", "aliases", "price"), *lines])
        with transaction.atomic():
            Shop.objects.create(name=self.name, address="shop@example.com", language=self.language)
            import_bytes(file.getvalue().encode())
            yield
            transaction.set_rollback(True)


@cache
def shops() -> list[LabelledShop]:
    return [_shop(path) for path in sorted(Path(__file__).with_name("shops").glob("*.txt"))]


def _shop(path: Path) -> LabelledShop:
    catalogue, mails = path.read_text(encoding="utf-8").split("\n---\n")
    language, *products = catalogue.splitlines()
    return LabelledShop(
        path.stem, language, [row.split("|") for row in products], [*map(_case, mails.splitlines())]
    )


def _case(line: str) -> Case:
    written, label = line.rsplit(" => ", 1)
    subject, text = terms.tidy(written.replace("\\n", "\n")).split("|", 1)
    marks = []
    while found := _MARK.search(text):
        marks.append(
            Mark(range(found.start(), found.start() + len(found[3])), found[1] == "<", int(found[2] or 1) - 1)
        )
        text = text[: found.start()] + found[3] + text[found.end() :]
    counts = {sku: int(count or 1) for sku, _colon, count in (part.partition(":") for part in label.split())}
    wanted = label if label in (SEVERAL, NOT_SOLD, NOTHING) else counts
    return Case(mail_of({"subject": subject, "text": text}), wanted, marks)
