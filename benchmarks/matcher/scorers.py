"""Fits the product matcher's scorer to labelled phrases."""

from collections.abc import Sequence

import numpy as np

from benchmarks.matcher.adam import descend
from benchmarks.matcher.lessons import Lesson
from knowledge.catalogue.marker import Array, Weights
from knowledge.catalogue.scorer import Scorer, table

NETWORKS, UNITS, BATCH, PASSES, RATE, DECAY = 6, 48, 128, 12, 0.01, 0.25


class _Batch:
    """The row of zeros that ends each lesson is "no request"."""

    def __init__(self, lessons: Sequence[Lesson], names: list[str]) -> None:
        self.signs = np.concatenate([table([*lesson.rows, {}], names) for lesson in lessons])
        self.sizes = [len(lesson.right) for lesson in lessons]
        self.right = np.concatenate([lesson.right for lesson in lessons]).astype(np.float32)
        self.evenly = np.repeat([lesson.evenly for lesson in lessons], self.sizes)

    def shares(self, values: Array) -> Array:
        starts = np.cumsum([0, *self.sizes[:-1]])
        return np.asarray(values / np.repeat(np.add.reduceat(values, starts), self.sizes))


def fit(lessons: Sequence[Lesson]) -> Scorer:
    """A few networks from different starts, joined into one that gives their mean."""
    names, chance = (
        sorted({name for lesson in lessons for row in lesson.rows for name in row}),
        np.random.default_rng(0),
    )
    mixed = [lessons[at] for at in chance.permutation(len(lessons))]
    batches = [_Batch(mixed[at : at + BATCH], names) for at in range(0, len(mixed), BATCH)]
    shapes = {"direct": (len(names),), "hidden": (len(names), UNITS), "output": (UNITS,)}
    parts = []
    for _network in range(NETWORKS):
        start = {name: chance.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
        order = [batches[at] for _ in range(PASSES) for at in chance.permutation(len(batches))]
        parts.append(descend(start, _slopes, order, RATE, DECAY))
    return Scorer(
        names,
        np.mean([part["direct"] for part in parts], axis=0),
        np.concatenate([part["hidden"] for part in parts], axis=1),
        np.concatenate([part["output"] for part in parts]) / NETWORKS,
    )


def _slopes(weights: Weights, batch: _Batch) -> Weights:
    """Towards a greater chance of the right rows."""
    signs, right = batch.signs, batch.right
    units = np.maximum(signs @ weights["hidden"], 0)
    odds = np.exp(np.clip(signs @ weights["direct"] + units @ weights["output"], -30, 30))
    error = batch.shares(odds) - batch.shares(np.where(batch.evenly, right, right * odds))
    return {
        "direct": error @ signs,
        "hidden": signs.T @ ((units > 0) * error[:, None]) * weights["output"],
        "output": error @ units,
    }
