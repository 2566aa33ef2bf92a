"""The labelled shops: what their mails teach, and how many of them the matcher then gets right."""

import csv
import io
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

from django.db import transaction

from agents import classifier, inventory
from agents.state import Mail, Reading
from agents.trace import Trace
from benchmarks.mails import mail_of
from benchmarks.matcher.descent import fit
from benchmarks.matcher.lessons import NOTHING, SEVERAL, Lesson, Wanted, lessons_of
from knowledge.catalogue import scorer
from knowledge.catalogue.importing import import_bytes
from knowledge.catalogue.request import Request
from knowledge.models import Shop

FOLDS = 3
Lessons = dict[str, list[Lesson]]  # by stage


@dataclass
class Case:
    mail: Mail
    reading: Reading
    wanted: Wanted


@cache
def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def _opened(shop: str) -> Iterator[None]:
    rows, file = [row for row in _rows("catalogues.csv") if row["shop"] == shop], io.StringIO()
    lines = ((row["sku"], row["name"], row["aliases"], 10) for row in rows)
    csv.writer(file).writerows([("sku", "name", "aliases", "price"), *lines])
    with transaction.atomic():
        Shop.objects.create(name=shop, address="shop@example.com", language=rows[0]["language"])
        import_bytes(file.getvalue().encode())
        yield
        transaction.set_rollback(True)


@cache
def _cases(shop: str) -> list[Case]:
    cases = []
    for row in (row for row in _rows("mails.csv") if row["shop"] == shop):
        mail = mail_of(row)
        counts = {sku: int(count) for sku, count in (p.split(":") for p in row["wanted"].split() if ":" in p)}
        cases.append(Case(mail, classifier.read(mail, Trace("classifier")), counts or row["wanted"]))
    return cases


def _lessons(shop: str) -> Lessons:
    found: Lessons = {stage: [] for stage in scorer.STAGES}
    with _opened(shop):
        for case in _cases(shop):
            mail, (aside, chatter) = case.mail, inventory.off_topic(case.reading)
            language, subject = case.reading["language"], mail["subject"]
            request = Request(mail["text"], language, aside=aside, chatter=chatter, subject=subject)
            for stage, lessons in lessons_of(request, case.wanted).items():
                found[stage] += lessons
    return found


def _fit(shops: list[Lessons]) -> None:
    scorer.save({stage: fit([one for shop in shops for one in shop[stage]]) for stage in scorer.STAGES})


def _measure(shop: str) -> Counter[str]:
    count = Counter[str]()
    with _opened(shop):
        for case in (case for case in _cases(shop) if case.wanted != NOTHING):
            finding = inventory.investigate(case.mail, case.reading, Trace("inventory"))
            quoted = {item["sku"]: item["quantity"] or 1 for item in finding["items"]}
            wanted = case.wanted if isinstance(case.wanted, dict) else {}
            options = sum(len(choice["options"]) for choice in finding["choices"])
            right = options > 1 if case.wanted == SEVERAL else quoted == wanted
            count.update(mails=1, right=int(right), wrong_product=int(bool(quoted.keys() - wanted.keys())))
    return count


def teach(*, validate: bool) -> None:
    lessons = {shop: _lessons(shop) for shop in dict.fromkeys(row["shop"] for row in _rows("mails.csv"))}
    total = Counter[str]()
    for fold in range(FOLDS if validate else 0):
        left_out = list(lessons)[fold::FOLDS]
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.object(scorer, "WEIGHTS", Path(folder, "fold.npz")),
        ):
            _fit([own for shop, own in lessons.items() if shop not in left_out])
            for shop in left_out:
                total.update(count := _measure(shop))
                print(shop, dict(count))
    if validate:
        print("all", dict(total))
    _fit(list(lessons.values()))
