"""The examples' vectors. Every mail is compared with all of them, so they are multiplied as bytes."""

from typing import Self

import numkong
import numpy as np
from numpy.typing import NDArray

from agents.classifier.inputs import Floats

SCALE = 135
LARGEST = 127

# For vectors this short, its AVX-VNNI code is twice as quick as the AVX-512 code that it would choose.
if numkong.get_capabilities().get("alder"):
    numkong.disable_capability("icelake")


class Anchors:
    def __init__(self, stored: NDArray[np.int8]) -> None:
        self.stored = stored
        self._packed = numkong.dots_pack(stored)

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        return cls(_as_bytes(vectors, SCALE))

    def as_floats(self) -> Floats:
        """Weights are fitted to the rounded vectors: rounding them afterwards adds up to real noise."""
        return self.stored.astype(np.float32) / np.float32(SCALE)

    def similarities(self, vectors: Floats) -> Floats:
        """A row for each vector, and a column for each example."""
        scale = LARGEST / float(np.abs(vectors).max())
        products = np.asarray(numkong.dots_packed(_as_bytes(vectors, scale), self._packed), dtype=np.float32)
        products *= 1 / (scale * SCALE)
        return products


def _as_bytes(vectors: Floats, scale: float) -> NDArray[np.int8]:
    return np.ascontiguousarray(np.round(vectors * scale).clip(-LARGEST, LARGEST), dtype=np.int8)
