"""Looking a product up by name in a catalogue ten times the size."""

import csv
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from django.conf import settings

from benchmarks.speed import copies, shop
from benchmarks.speed.table import Row, time_ratio
from knowledge.catalogue.importing import import_file
from knowledge.catalogue.search import find_products

ROUNDS = 5
PHRASES_OF_A_KIND = 10
PRODUCTS_OF_A_BRAND = 100
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstvz" for vowel in "aeiou"]
COLOURS = ("negro", "blanco", "rojo", "azul", "verde", "gris")


def measure(products: int) -> list[Row]:
    catalogue = _catalogue(products)
    small, large = copies.of_database("small_catalogue"), copies.of_database("large_catalogue")
    for copy, size in ((small, products // 10), (large, products)):
        with copies.using(copy):
            import_file(_as_file(catalogue[:size]))
            copies.settle()
    kinds = _phrases(catalogue[: products // 10])
    times, found = defaultdict(list), {}
    for _ in range(ROUNDS):
        for copy in (small, large):
            with copies.using(copy):
                find_products("camra de aire")  # a process reads a catalogue's words once, and keeps them
                for phrase in (phrase for phrases in kinds.values() for phrase in phrases):
                    began = time.perf_counter()
                    found[phrase, copy] = bool(find_products(phrase))
                    times[phrase, copy].append(time.perf_counter() - began)

    def seconds(phrases: list[str]) -> tuple[float, float]:
        slow, quick = (mean(median(times[phrase, copy]) for phrase in phrases) for copy in (large, small))
        return slow, quick

    every = [phrase for phrases in kinds.values() for phrase in phrases]
    by_kind = {kind: seconds(phrases) for kind, phrases in kinds.items()}
    note = (
        f"the mean over {len(every)} phrases of the median of {ROUNDS}, against {products // 10:,} products; "
        f"{sum(found[phrase, large] for phrase in every)} found something. "
        f"{'; '.join(f'{kind} {slow / quick:.2f}×' for kind, (slow, quick) in by_kind.items())}."
    )
    return [time_ratio(f"look-up in {products:,} products", *seconds(every), at_most=2, note=note)]


def _catalogue(size: int) -> list[dict[str, str]]:
    """The shop's own products, by ever more brands: every common word becomes ten times as common."""
    chance = random.Random(1)
    with (shop.FOLDER / "catalog.csv").open(encoding="utf-8") as file:
        kinds = [row["name"] for row in csv.DictReader(file)]
    brands = ["".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(0, size, PRODUCTS_OF_A_BRAND)]
    rows = []
    for number in range(size):
        kind, brand = chance.choice(kinds), brands[number // PRODUCTS_OF_A_BRAND]
        model = f"{chance.choice('RSTXZ')}{chance.choice('CKMV')}{chance.randrange(100, 1000)}"
        name = f"{kind} {brand} {model} {chance.choice(COLOURS)}"
        rows.append({"sku": f"ART-{number:06}", "name": name, "kind": kind, "brand": brand})
    return rows


def _as_file(rows: list[dict[str, str]]) -> Path:
    path = Path(settings.MAILROOM_HOME, "catalog.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        lines = ((row["sku"], row["name"], "19.90", 5) for row in rows)
        csv.writer(file).writerows([("sku", "name", "price", "stock"), *lines])
    return path


def _phrases(rows: list[dict[str, str]]) -> dict[str, list[str]]:
    chosen = random.Random(2).choices(rows, k=PHRASES_OF_A_KIND)
    return {
        "whole name": [row["name"] for row in chosen],
        "kind alone": [row["kind"].lower() for row in chosen],
        "kind and brand": [f"{row['kind'].split()[0]} {row['brand']}" for row in chosen],
        "misspelt": [f"{row['kind'].split()[0]} {row['brand']}{row['brand'][-1]}" for row in chosen],
        "SKU": [row["sku"] for row in chosen],
    }
