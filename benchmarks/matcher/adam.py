"""Gradient descent, for both of the matcher's networks."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from knowledge.catalogue.marker import Weights

Batch = TypeVar("Batch")


def descend(
    weights: Weights,
    slopes_for: Callable[[Weights, Batch], Weights],
    batches: Sequence[Batch],
    rate: float,
    decay: float = 0,
) -> Weights:
    """Adam, with a rate that falls to nothing."""
    speeds, spreads = ({name: 0 * weight for name, weight in weights.items()} for _ in range(2))
    for step, batch in enumerate(batches, 1):
        stride = rate * min(1, step / 20, 1.5 - 1.5 * step / len(batches))
        for name, slope in slopes_for(weights, batch).items():
            speeds[name] += 0.1 * (slope - speeds[name])
            spreads[name] += 0.02 * (slope**2 - spreads[name])
            spread = np.sqrt(spreads[name] / (1 - 0.98**step)) + 1e-6
            weights[name] -= stride * (speeds[name] / spread + decay * weights[name])
    return weights
