"""A small fitted network that marks the words of a request. benchmarks/matcher makes its weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("marker.npz")
NEITHER, DESCRIBES, COUNTS, OPENS = range(4)  # the last: it is the first mark of another product
STRIDES = (1, 2, 4, 1)
RELATIONS = 4

Array = NDArray[Any]
Weights = dict[str, Array]


@dataclass
class Sheet:
    """A mail as the network sees it, with a row for each word."""

    spellings: list[str]
    traits: list[list[str]]
    meanings: Array
    sentences: Array
    terms: Array  # the same number for the same word


def logits(weights: Weights, given: dict[str, Array], xp: Any = np, drop: Any = lambda array: array) -> Array:
    """For a batch of mails. Fitting passes a numpy that takes derivatives, and its dropout."""
    w, present = weights, given["present"]
    state = drop(given["meanings"]) @ w["meanings"] + given["traits"] @ w["traits"]
    state = (state + drop(w["spellings"][given["spellings"]])) * present
    for layer, stride in enumerate(STRIDES):
        if layer == len(STRIDES) - 1:
            state = state + drop(_attended(w, state, given, xp)) * present
        beside = [xp.roll(state, stride, axis=1), state, xp.roll(state, -stride, axis=1)]
        step = drop(xp.concatenate(beside, axis=2)) @ w[f"layer_{layer}"] + w[f"bias_{layer}"]
        state = state + step * (step > 0) * present
    return drop(state) @ w["marks"] + w["marks_bias"]  # type: ignore[no-any-return]


def _attended(w: Weights, state: Array, given: dict[str, Array], xp: Any) -> Any:
    """What the rest of the mail says: the request may come sentences after the thing's name."""
    affinity = (state @ w["query"]) @ xp.swapaxes(state @ w["key"], 1, 2) / 8
    odds = xp.exp(xp.clip(affinity + given["relations"] @ w["relations"], -20, 20))
    odds = odds * np.swapaxes(given["present"], 1, 2)
    return odds / xp.sum(odds, axis=2, keepdims=True) @ (state @ w["value"])


@dataclass
class Marker:
    spellings: dict[str, int]  # row 0 is for every other one
    traits: dict[str, int]
    networks: list[Weights]

    def marks(self, sheet: Sheet) -> Array:
        """For each word, the chances of the three marks, and of `OPENS` if it is marked."""
        given = self.batch([sheet])
        mean = np.mean([logits(weights, given)[0, : len(sheet.terms)] for weights in self.networks], axis=0)
        odds = np.exp(mean.clip(-30, 30))
        chances: Array = odds / odds[:, :OPENS].sum(axis=1, keepdims=True)
        chances[:, OPENS] = odds[:, OPENS] / (1 + odds[:, OPENS])
        return chances

    def batch(self, sheets: list[Sheet]) -> dict[str, Array]:
        """Padded, so that no stride reaches round from one end of a mail to the other."""
        shape = len(sheets), max(len(sheet.terms) for sheet in sheets) + max(STRIDES)
        widths = {"present": 1, "meanings": sheets[0].meanings.shape[1], "traits": len(self.traits)}
        given: dict[str, Array] = {
            name: np.zeros((*shape, size), np.float32) for name, size in widths.items()
        }
        given["spellings"] = np.zeros(shape, np.int32)
        given["relations"] = np.zeros((*shape, shape[1], RELATIONS), np.float32)
        for at, sheet in enumerate(sheets):
            length = len(sheet.terms)
            given["present"][at, :length] = 1
            given["meanings"][at, :length] = sheet.meanings
            given["spellings"][at, :length] = [self.spellings.get(text, 0) for text in sheet.spellings]
            given["relations"][at, :length, :length] = _relations(sheet)
            for row, traits in zip(given["traits"][at], sheet.traits, strict=False):
                row[[self.traits[trait] for trait in traits if trait in self.traits]] = 1
        return given

    def save(self) -> None:
        arrays: dict[str, Any] = {
            name: np.array([weights[name] for weights in self.networks], np.float16)
            for name in self.networks[0]
        }
        np.savez_compressed(
            WEIGHTS, known_spellings=list(self.spellings), known_traits=list(self.traits), **arrays
        )
        marker.cache_clear()


def _relations(sheet: Sheet) -> Array:
    apart = sheet.sentences[None, :] - sheet.sentences[:, None]
    return np.stack([apart == 0, apart == 1, apart > 0, sheet.terms[None, :] == sheet.terms[:, None]], axis=2)


@cache
def marker() -> Marker:
    with np.load(WEIGHTS) as saved:
        arrays = dict(saved)
    spellings, traits = (
        {name: row for row, name in enumerate(arrays.pop(f"known_{kind}").tolist())}
        for kind in ("spellings", "traits")
    )
    each = zip(*(array.astype(np.float32) for array in arrays.values()), strict=True)
    return Marker(spellings, traits, [dict(zip(arrays, weights, strict=True)) for weights in each])
