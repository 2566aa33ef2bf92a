"""Fits the senses, the marker and then the scorers, and counts the mails that the matcher gets right."""

import zlib
from collections import Counter
from contextlib import AbstractContextManager
from unittest.mock import patch

from agents import inventory
from agents.state import InventoryFinding
from agents.trace import Trace
from benchmarks.matcher import marks, scorers, senses
from benchmarks.matcher.corpus import NOTHING, SEVERAL, LabelledShop, Wanted, shops
from benchmarks.matcher.lessons import Lesson, lessons_of
from knowledge.catalogue import scorer
from knowledge.catalogue.marker import marker

FOLDS = 4
Lessons = dict[str, list[Lesson]]  # by stage


def teach(*, validate: bool) -> None:
    """The marker is the mean of four networks, each of which has not seen a quarter of the shops.

    So the scorers can learn how far to trust the marks of a mail that is new.
    """
    senses.fit()
    examples = {shop.name: examples_in(shop) for shop in shops() if shop.is_marked}
    whole = marks.unfitted(list(examples.values()))
    for fold in range(FOLDS):
        others = (one for name, own in examples.items() if fold_of(name) != fold for one in own)
        whole.networks.append(marks.fit(whole, others, seed=fold))
    whole.save()
    lessons = {}
    for shop in shops():
        with _new_to_the_marker(shop):
            lessons[shop.name] = lessons_in(shop)
    if validate:
        _validate(lessons)
    scorer.save(scorers_from(list(lessons.values())))


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def _new_to_the_marker(shop: LabelledShop) -> AbstractContextManager[object]:
    return patch.object(marker(), "networks", [marker().networks[fold_of(shop.name)]])


def _validate(lessons: dict[str, Lessons]) -> None:
    total = Counter[str]()
    for fold in range(FOLDS):
        unseen = scorers_from([own for name, own in lessons.items() if fold_of(name) != fold])
        for shop in (shop for shop in shops() if fold_of(shop.name) == fold):
            with _new_to_the_marker(shop), patch.object(scorer, "scorers", return_value=unseen):
                total.update(count := _measure(shop))
            print(shop.name, dict(count))
    print("all", dict(total))


def examples_in(shop: LabelledShop) -> list[marks.Example]:
    with shop.opened():
        return [marks.example_of(case) for case in shop.cases]


def lessons_in(shop: LabelledShop) -> Lessons:
    with shop.opened():
        each = [lessons_of(case) for case in shop.cases]
    return {stage: [lesson for own in each for lesson in own.get(stage, ())] for stage in scorer.STAGES}


def scorers_from(taught: list[Lessons]) -> dict[str, scorer.Scorer]:
    return {stage: scorers.fit([one for shop in taught for one in shop[stage]]) for stage in scorer.STAGES}


def outcome_of(finding: InventoryFinding, wanted: Wanted) -> dict[str, int]:
    quoted = {item["sku"]: item["quantity"] or 1 for item in finding["items"]}
    counts = wanted if isinstance(wanted, dict) else {}
    options = sum(len(choice["options"]) for choice in finding["choices"])
    right = options > 1 if wanted == SEVERAL else quoted == counts
    unwanted = [item for item in finding["items"] if item["sku"] not in counts]
    return {
        "mails": 1,
        "right": int(right),
        "wrong_product": int(bool(unwanted)),
        "wrong_product_without_notice": int(any(not item.get("unsure") for item in unwanted)),
    }


def _measure(shop: LabelledShop) -> Counter[str]:
    count = Counter[str]()
    with shop.opened():
        for case in (case for case in shop.cases if case.wanted != NOTHING):
            count.update(
                outcome_of(inventory.investigate(case.mail, case.reading, Trace("inventory")), case.wanted)
            )
    return count
