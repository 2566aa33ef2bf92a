"""Places the glossary's entries, and what each thing is for, in one space."""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from knowledge import languages
from knowledge.catalogue import lexicon, senses, terms
from knowledge.catalogue.senses import Space, unit
from knowledge.encoder import Vectors, encode

SPELLINGS = 3  # of each entry, in each language
DIMENSIONS = 160
SHRINKAGE = 0.3
ENGLISH = 2  # the encoder knows it best
USE_IN_SENSE = 0.3


def fit() -> None:
    spelt = _spellings()
    shares = [ENGLISH if code == "en" else 1 for code in languages.CODES]
    means = np.array(
        [np.average([rows.mean(axis=0) for rows in own], 0, shares) for own in spelt.values()], np.float32
    )
    scatter = np.concatenate(
        [np.concatenate(own) - mean for own, mean in zip(spelt.values(), means, strict=True)]
    )
    centre = means.mean(axis=0)
    rows = {meaning: row for row, meaning in enumerate(spelt)}
    space = Space(rows, means, means, centre, _basis(means - centre, scatter))
    space = replace(space, senses=space.place(means))
    uses = _uses(space)
    np.savez_compressed(
        senses.WEIGHTS,
        meanings=" ".join(rows),
        senses=_in_bytes(unit(space.senses + USE_IN_SENSE * uses)),
        uses=_in_bytes(uses),
        centre=centre,
        basis=space.basis,
    )
    senses.space.cache_clear()


def _spellings() -> dict[str, list[Vectors]]:
    """Each meaning's encoded spellings, by language."""
    tables = [languages.words("glossary", code) for code in languages.CODES]
    return {
        f"{family}.{name}": [encode(table[family][name].split(", ")[:SPELLINGS]) for table in tables]
        for family in tables[0]
        for name in tables[0][family]
    }


def _basis(means: Vectors, scatter: Vectors) -> Vectors:
    """The directions in which entries differ most, measured against how one entry's spellings differ."""
    spreads, axes = np.linalg.eigh(scatter.T @ scatter)
    evened = axes / np.sqrt(spreads + SHRINKAGE * spreads.mean())
    placed = means @ evened
    return np.asarray(evened @ np.linalg.eigh(placed.T @ placed).eigenvectors[:, -DIMENSIONS:], np.float32)


def _uses(space: Space) -> Vectors:
    described = tomllib.loads(Path(__file__).with_name("uses.toml").read_text(encoding="utf-8"))
    uses = np.zeros_like(space.senses)
    for name, use in described.items():
        words = [word for word in lexicon.words_of(terms.tokens(use), "en") if not word.role]
        by_word = np.sum(
            [space.sense_of(word.compound or word.meanings) / word.span for word in words], axis=0
        )
        uses[space.rows[f"{lexicon.THINGS}.{name}"]] = unit(space.place(encode([use]))[0] + unit(by_word))
    return uses


def _in_bytes(vectors: Vectors) -> Vectors:
    return np.asarray(np.round(vectors * 127 / np.abs(vectors).max()), np.int8)
