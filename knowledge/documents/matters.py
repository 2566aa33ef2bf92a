"""What a question asks about and what a sentence speaks of, among some hundred matters of shopkeeping.

The encoder finds paraphrases, and an answer is seldom one: "What if nobody is in?" and "The carrier tries
twice" share only their matter. `python -m benchmarks.fit_matters` fits the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from knowledge.encoder import Vectors

WEIGHTS = Path(__file__).with_name("matters.npz")
CONTEXT_SHARE = 0.75


@dataclass(frozen=True)
class Matters:
    """Two models' views of some texts, each a unit row a text. They err differently, so both are weighed."""

    likeliest: Vectors  # the roots of the matters' probabilities
    leaning: Vectors  # least-squares scores, which also tell which matters are near

    @classmethod
    def from_scores(cls, scores: Vectors) -> Self:
        odds, leaning = np.split(scores, 2, axis=-1)
        return cls(_unit(np.exp((odds - odds.max(axis=-1, keepdims=True)) / 2)), _unit(leaning))


@dataclass(frozen=True)
class Model:
    rows: dict[str, int]  # of each term that it knows
    rarity: Vectors
    by_term: Vectors
    by_meaning: Vectors
    bias: Vectors

    def scores(self, vectors: Vectors, terms: Sequence[frozenset[str]]) -> Vectors:
        scores: Vectors = vectors @ self.by_meaning + self.bias
        for score, held in zip(scores, terms, strict=True):
            if known := sorted(self.rows[term] for term in held if term in self.rows):
                score += _unit(self.rarity[known]) @ self.by_term[known]
        return scores


@cache
def trained() -> Model:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        rows = {term: row for row, term in enumerate(stored["terms"].tolist())}
        return Model(rows, **{name: stored[name] for name in ("rarity", "by_term", "by_meaning", "bias")})


def spoken_of(vectors: Vectors, terms: Sequence[frozenset[str]]) -> Matters:
    return Matters.from_scores(trained().scores(vectors, terms))


def asked_about(vectors: Vectors, terms: Sequence[frozenset[str]]) -> tuple[Matters, Matters]:
    """Given a question and then its context: its matters by itself, and in that context."""
    scores = trained().scores(vectors, terms)
    own, context = scores[0], scores[1:]
    together = own + CONTEXT_SHARE * context.sum(axis=0) / max(1, len(context)) ** 0.5
    return Matters.from_scores(own), Matters.from_scores(together)


def _unit(rows: Vectors) -> Vectors:
    unit: Vectors = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
    return unit
