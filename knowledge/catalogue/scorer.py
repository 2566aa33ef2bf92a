"""A small fitted network that turns signs into chances. benchmarks/matcher makes its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knowledge.catalogue.signs import Signs

WEIGHTS = Path(__file__).with_name("scorers.npz")
STAGES = ("words", "meaning")
Array = NDArray[np.float32]


def table(rows: Sequence[Signs], names: Sequence[str]) -> Array:
    return np.array([list(map(row.get, names, repeat(0))) for row in rows], np.float32)


@dataclass
class Scorer:
    names: list[str]
    direct: Array  # a weight for each sign
    hidden: Array  # signs by units
    output: Array  # a weight for each unit

    def chances(self, rows: Sequence[Signs]) -> list[float]:
        """That each row is the right one. What is left of 1 is the chance that none is."""
        signs = table(rows, self.names)
        scores = signs @ self.direct + np.maximum(signs @ self.hidden, 0) @ self.output
        odds = np.exp(scores.clip(-30, 30))
        return [float(chance) for chance in odds / (odds.sum() + 1)]


@cache
def scorers() -> dict[str, Scorer]:
    with np.load(WEIGHTS) as saved:
        return {
            stage: Scorer(
                saved[f"{stage}_names"].tolist(),
                *(saved[f"{stage}_{part}"] for part in ("direct", "hidden", "output")),
            )
            for stage in STAGES
        }


def save(fitted: dict[str, Scorer]) -> None:
    arrays = {f"{stage}_{part}": array for stage in STAGES for part, array in vars(fitted[stage]).items()}
    np.savez_compressed(WEIGHTS, **arrays)
    scorers.cache_clear()
