"""Vectors for single words, in which "steel" lies near "metal" and "acero".

By itself the encoder is poor at the names of goods. A glossary entry's vector is the mean of its spellings in
every language, in a space that plays down how those differ. `python -m benchmarks.matcher` makes them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from knowledge.catalogue.lexicon import Word
from knowledge.encoder import Vectors, encode

WEIGHTS = Path(__file__).with_name("senses.npz")


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6), np.float32)


@dataclass(frozen=True)
class Space:
    rows: dict[str, int]  # of each meaning
    senses: Vectors  # in bytes, as are the uses
    uses: Vectors  # what the thing is for, as someone would put it who lacks its name; or zeros
    centre: Vectors
    basis: Vectors

    def place(self, encoded: Vectors) -> Vectors:
        return unit((encoded - self.centre) @ self.basis)

    def sense_of(self, meanings: Iterable[str]) -> Vectors:
        return self._mean(self.senses, meanings)

    def use_of(self, meanings: Iterable[str]) -> Vectors:
        return self._mean(self.uses, meanings)

    def _mean(self, table: Vectors, meanings: Iterable[str]) -> Vectors:
        return unit(table[[self.rows[m] for m in meanings if m in self.rows]].sum(axis=0, dtype=np.float32))

    def knows(self, word: Word) -> bool:
        return not word.guessed and any(meaning in self.rows for meaning in word.compound or word.meanings)

    def of_words(self, words: Sequence[Word], stored: Mapping[str, Vectors]) -> Vectors:
        """A row for each. Only those that the glossary and the `stored` terms lack go through the encoder."""
        rows = np.array([self.sense_of(word.compound or word.meanings) for word in words], np.float32)
        unknown = {at: word.token for at, word in enumerate(words) if not self.knows(word)}
        for at in [at for at, token in unknown.items() if token.term in stored]:
            rows[at] += stored[unknown.pop(at).term]
        if unknown:
            rows[list(unknown)] += self.place(encode([token.written for token in unknown.values()]))
        return unit(rows.reshape(-1, self.basis.shape[1]))


@cache
def space() -> Space:
    with np.load(WEIGHTS) as saved:
        rows = {meaning: row for row, meaning in enumerate(str(saved["meanings"]).split())}
        return Space(rows, **{name: saved[name] for name in ("senses", "uses", "centre", "basis")})
