"""Fits the marker to the marked mails."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import autograd
import numpy as np

from benchmarks.matcher.adam import descend
from benchmarks.matcher.corpus import Case
from knowledge.catalogue.marker import (
    COUNTS,
    DESCRIBES,
    NEITHER,
    OPENS,
    RELATIONS,
    STRIDES,
    Array,
    Marker,
    Sheet,
    Weights,
    logits,
)
from knowledge.catalogue.marking import sentences_marked, sheet_of
from knowledge.catalogue.parsing import words_of
from knowledge.encoder import DIMENSIONS

UNITS, BATCH, PASSES, RATE, DECAY, DROPOUT = 64, 16, 10, 0.004, 0.6, 0.3
SEEN = 20
IN_SHOPS = 6  # a spelling that fewer shops' mails have is some trade's own word


@dataclass
class Example:
    sheet: Sheet
    targets: Array  # a row for each word: the three marks, OPENS, and whether OPENS applies


def example_of(case: Case) -> Example:
    parsed = case.parsed()
    words, product = words_of(sentences_marked(parsed)), None
    targets = np.zeros((len(words), OPENS + 2), np.float32)
    for word, target in zip(words, targets, strict=True):
        if mark := case.mark_of(word, parsed):
            target[COUNTS if mark.counts else DESCRIBES] = target[-1] = 1
            target[OPENS], product = mark.product != product, mark.product
        elif word.token.start >= parsed.body_start:
            target[NEITHER] = 1
    return Example(sheet_of(parsed), targets)


def unfitted(shops: Sequence[Sequence[Example]]) -> Marker:
    """It knows the common spellings and traits, and has no network yet."""
    spellings = Counter(text for shop in shops for text in {t for one in shop for t in one.sheet.spellings})
    traits = Counter(trait for shop in shops for one in shop for own in one.sheet.traits for trait in own)
    common = [
        ["", *sorted(text for text in spellings if spellings[text] >= IN_SHOPS)],
        sorted(trait for trait in traits if traits[trait] >= SEEN),
    ]
    return Marker(*({name: row for row, name in enumerate(names)} for names in common), networks=[])


def fit(marker: Marker, examples: Iterable[Example], seed: int) -> Weights:
    by_length = sorted(examples, key=lambda one: len(one.targets))
    batches = [_batch(marker, by_length[at : at + BATCH]) for at in range(0, len(by_length), BATCH)]
    return _network(marker, batches, np.random.default_rng(seed))


def _batch(fitted: Marker, examples: list[Example]) -> dict[str, Array]:
    given = fitted.batch([one.sheet for one in examples])
    given["targets"] = np.zeros((*given["spellings"].shape, OPENS + 2), np.float32)
    for targets, one in zip(given["targets"], examples, strict=True):
        targets[: len(one.targets)] = one.targets
    return given


def _network(fitted: Marker, batches: list[dict[str, Array]], chance: np.random.Generator) -> Weights:
    shapes = {
        "meanings": (DIMENSIONS, UNITS),
        "traits": (len(fitted.traits), UNITS),
        "spellings": (len(fitted.spellings), UNITS),
        **{f"layer_{layer}": (3 * UNITS, UNITS) for layer in range(len(STRIDES))},
        **{f"bias_{layer}": (UNITS,) for layer in range(len(STRIDES))},
        **dict.fromkeys(("query", "key", "value"), (UNITS, UNITS)),
        "relations": (RELATIONS,),
        "marks": (UNITS, OPENS + 1),
        "marks_bias": (OPENS + 1,),
    }
    weights = {name: chance.normal(0, 0.04, shape).astype(np.float32) for name, shape in shapes.items()}
    kept = ((chance.random(2**22) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)

    def drop(array: Array) -> Array:
        start = chance.integers(len(kept) - array.size)
        return array * kept[start : start + array.size].reshape(array.shape)

    def loss(weights: Weights, given: dict[str, Array]) -> Array:
        xp, targets = autograd.numpy, given["targets"]
        scores = logits(weights, given, xp, drop)
        marks, opens = scores[..., :OPENS], scores[..., OPENS]
        surprise = xp.log(xp.sum(xp.exp(marks), axis=2, keepdims=True)) - marks
        of_opening = (xp.logaddexp(0, opens) - opens * targets[..., OPENS]) * targets[..., -1]
        return xp.sum(surprise * targets[..., :OPENS]) + xp.sum(of_opening)

    order = [batches[at] for _ in range(PASSES) for at in chance.permutation(len(batches))]
    return descend(weights, autograd.grad(loss), order, RATE, DECAY)
