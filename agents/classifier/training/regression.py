"""Kernel ridge regression over meaning and spelling, with each example also scored as if left out."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from agents.classifier.features import BUCKETS, spelling, strengths
from agents.classifier.inputs import Floats
from agents.classifier.network import closeness

RIDGE = 0.1
COMMON_FROM = 0.025  # a run of letters in this share of the texts is multiplied faster as a dense column
BLOCK = 1000


@dataclass(frozen=True)
class Regression:
    meaning: Floats
    spelling: Floats
    held_out: Floats  # the later layers learn from these, which are as unsure as scores of new mail


def regress(
    vectors: Floats, spelt: sparse.csr_array, targets: Floats, origins: list[int], *, spelling_weight: float
) -> Regression:
    """Rows with the same origin are left out together, which has a closed form."""
    kernel = _kernel(vectors, spelt, spelling_weight)
    kernel[np.diag_indices_from(kernel)] += RIDGE
    inverse = linalg.inv(kernel.T, overwrite_a=True, assume_a="pos")  # in Fortran's order it needs no copy
    weights = inverse @ targets
    groups = defaultdict(list)
    for position, origin in enumerate(origins):
        groups[origin].append(position)
    held_out = np.empty_like(targets)
    for group in groups.values():
        held_out[group] = targets[group] - np.linalg.solve(inverse[np.ix_(group, group)], weights[group])
    return Regression(weights, spelling_weight * (spelt.T @ weights), held_out)


def main_directions(vectors: Floats, count: int) -> Floats:
    """The axes that keep most of the vectors' likeness, a column each."""
    return np.asarray(np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -count:], dtype=np.float32)


def rarity_in(texts: list[str]) -> Floats:
    """The root of inverse document frequency: in full it mutes the small words that carry intent."""
    counts = np.bincount(np.concatenate([spelling(text) for text in texts]), minlength=BUCKETS)
    return np.sqrt(np.log((len(texts) + 1) / (counts + 1)), dtype=np.float32)


def spellings(texts: list[str], rarity: Floats) -> sparse.csr_array:
    buckets = [spelling(text) for text in texts]
    values = np.concatenate([strengths(row, rarity) for row in buckets])
    starts = np.cumsum([0, *map(len, buckets)])
    return sparse.csr_array((values, np.concatenate(buckets), starts), shape=(len(texts), BUCKETS))


def _kernel(vectors: Floats, spelt: sparse.csr_array, spelling_weight: float) -> Floats:
    """Built a block at a time, since the whole takes gigabytes."""
    is_common = np.bincount(spelt.indices, minlength=BUCKETS) >= COMMON_FROM * len(vectors)
    common, rare = spelt[:, is_common].toarray(), spelt[:, ~is_common]
    rare_by_run = rare.T.tocsr()
    kernel = np.empty((len(vectors), len(vectors)), dtype=np.float32)
    for start in range(0, len(vectors), BLOCK):
        rows = slice(start, start + BLOCK)
        overlap = common[rows] @ common.T + (rare[rows] @ rare_by_run).toarray()
        kernel[rows] = closeness(vectors[rows] @ vectors.T) + spelling_weight * overlap
    return kernel
