"""The examples' vectors. Every mail is compared with all of them, so they are multiplied as bytes."""

from dataclasses import dataclass
from typing import Self

import numkong
import numpy as np
from numpy.typing import NDArray

from agents.classifier.inputs import Floats

SCALE = 135
LARGEST = 127


@dataclass(frozen=True)
class Anchors:
    stored: NDArray[np.int8]

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        return cls(_as_bytes(vectors, SCALE))

    def as_floats(self) -> Floats:
        """Weights are fitted to the rounded vectors: rounding them afterwards adds up to real noise."""
        return self.stored.astype(np.float32) / np.float32(SCALE)

    def similarities(self, vectors: Floats) -> Floats:
        """A row for each vector, and a column for each example."""
        scale = LARGEST / float(np.abs(vectors).max())
        products = numkong.dots_packed(self.stored, numkong.dots_pack(_as_bytes(vectors, scale)))
        return np.asarray(np.multiply(np.asarray(products).T, 1 / (scale * SCALE), dtype=np.float32))


def _as_bytes(vectors: Floats, scale: float) -> NDArray[np.int8]:
    return np.ascontiguousarray(np.round(vectors * scale).clip(-LARGEST, LARGEST), dtype=np.int8)
