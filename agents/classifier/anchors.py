"""The examples' vectors. Every mail is compared with all of them, so they are multiplied as bytes."""

from typing import Self

import numkong
import numpy as np
from numpy.typing import NDArray

from agents.classifier.inputs import Floats

SCALE = 135
LARGEST = 127


class Anchors:
    def __init__(self, stored: NDArray[np.int8]) -> None:
        self.stored = stored
        self._packed = numkong.dots_pack(stored)

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        return cls(np.ascontiguousarray(np.round(vectors * SCALE).clip(-LARGEST, LARGEST), dtype=np.int8))

    def as_floats(self) -> Floats:
        """Weights are fitted to the rounded vectors: rounding them afterwards adds up to real noise."""
        return self.stored.astype(np.float32) / np.float32(SCALE)

    def similarities(self, vectors: Floats) -> Floats:
        """A row for each vector, and a column for each example."""
        steps = np.abs(vectors).max(axis=1, keepdims=True) / LARGEST
        rounded = np.ascontiguousarray(np.round(vectors / steps), dtype=np.int8)
        products = np.asarray(numkong.dots_packed(rounded, self._packed))
        return np.asarray(np.multiply(products, steps / SCALE, dtype=np.float32))
