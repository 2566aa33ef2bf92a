"""Tells a question that a quote answers from one that it does not: "Will it fit?", "When is it back?"."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from agents.classifier.features import spelling, strengths
from knowledge.encoder import Vectors, encode

WEIGHTS = Path(__file__).with_name("details.npz")
KINDS = ("detail", "quote", "restock")


def chances_of(questions: Sequence[str]) -> list[dict[str, float]]:
    """For each question, how likely each of KINDS is."""
    fitted, found = weights(), []
    for question, meaning in zip(questions, encode(questions), strict=True):
        runs = spelling(question)
        scores = meaning @ fitted["by_meaning"] + strengths(runs, fitted["rarity"]) @ fitted["by_run"][runs]
        odds = np.exp(scores + fitted["bias"])
        found.append(dict(zip(KINDS, (odds / odds.sum()).tolist(), strict=True)))
    return found


@cache
def weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as saved:
        return {name: saved[name].astype(np.float32) for name in ("by_meaning", "by_run", "rarity", "bias")}
