"""Fits the product matcher's scorer to labelled phrases."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.matcher.lessons import Lesson
from knowledge.catalogue.scorer import Scorer, table

NETWORKS, UNITS, STEPS, RATE = 4, 16, 200, 0.03
PENALTY, DIRECT_PENALTY = 4.0, 0.5
Array = NDArray[Any]


def fit(lessons: Sequence[Lesson]) -> Scorer:
    """A few networks from different starts, joined into one that gives their mean."""
    names = sorted({name for lesson in lessons for row in lesson.rows for name in row})
    signs = np.concatenate([table([*lesson.rows, {}], names) for lesson in lessons])
    parts = [_descend(_start(names, seed), signs, lessons) for seed in range(NETWORKS)]
    return Scorer(
        names,
        np.mean([part.direct for part in parts], axis=0),
        np.concatenate([part.hidden for part in parts], axis=1),
        np.concatenate([part.output for part in parts]) / NETWORKS,
    )


def _start(names: list[str], seed: int) -> Scorer:
    chance, shapes = np.random.default_rng(seed), ((len(names),), (len(names), UNITS), (UNITS,))
    return Scorer(names, *(chance.normal(0, 0.1, shape).astype(np.float32) for shape in shapes))


def _descend(scorer: Scorer, signs: Array, lessons: Sequence[Lesson]) -> Scorer:
    """Adam, on the chance of the right rows. The row of zeros that ends each lesson is "no request"."""
    sizes = [len(lesson.right) for lesson in lessons]
    starts = np.cumsum([0, *sizes[:-1]])
    right = np.concatenate([lesson.right for lesson in lessons]).astype(np.float32)
    evenly = np.repeat([lesson.evenly for lesson in lessons], sizes)

    def shares(values: Array) -> Array:
        return np.asarray(values / np.repeat(np.add.reduceat(values, starts), sizes))

    weights = [scorer.direct, scorer.hidden, scorer.output]
    speeds, spreads = [0 * w for w in weights], [0 * w for w in weights]
    for step in range(1, STEPS + 1):
        units = np.maximum(signs @ scorer.hidden, 0)
        odds = np.exp(np.clip(signs @ scorer.direct + units @ scorer.output, -30, 30))
        error = shares(odds) - shares(np.where(evenly, right, right * odds))
        slopes = [
            error @ signs + DIRECT_PENALTY * scorer.direct,
            signs.T @ ((units > 0) * error[:, None]) * scorer.output + PENALTY * scorer.hidden,
            error @ units + PENALTY * scorer.output,
        ]
        for weight, slope, speed, spread in zip(weights, slopes, speeds, spreads, strict=True):
            speed += 0.1 * (slope - speed)
            spread += 0.02 * (slope**2 - spread)
            weight -= (
                RATE * min(1, 3 - 3 * step / STEPS) * speed / (np.sqrt(spread / (1 - 0.98**step)) + 1e-6)
            )
    return scorer
