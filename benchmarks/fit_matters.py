"""Fits knowledge/documents/matters.npz to the lines in questions/matters: `python -m benchmarks.fit_matters`.

Run it after changing those lines or the glossary, and then `python -m benchmarks.fit_search`.
"""

import hashlib
import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import django
import numpy as np

from knowledge import languages
from knowledge.documents.terms import terms_in

FOLDER = Path(__file__).parent / "questions" / "matters"
STEM_SHARE = 0.6  # of a meaning in the glossary, which holds in every language
TERMS_SHARE = 0.7  # beside the encoder's vector
LOOSENESS = 30
RIDGE = 1.0


class Line(NamedTuple):
    matter: str
    language: str
    text: str


def lines() -> list[Line]:
    return [
        Line(f"{family}.{name}", code, text)
        for code in languages.CODES
        for family, matters in tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8")).items()
        for name, matter in matters.items()
        for text in (*matter["asks"], *matter["says"])
    ]


def fingerprint() -> str:
    """Changes with any line and with how its words are read, so that stale weights are noticed."""
    read = [(line, sorted(terms_in(line.text, line.language))) for line in lines()]
    return hashlib.sha256(repr(read).encode()).hexdigest()


def fit(examples: list[Line]) -> dict[str, Any]:
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression, RidgeClassifier
    from sklearn.preprocessing import MultiLabelBinarizer, normalize

    from knowledge import encoder

    vocabulary = MultiLabelBinarizer(sparse_output=True)
    held = vocabulary.fit_transform([terms_in(line.text, line.language) for line in examples])
    terms = vocabulary.classes_.astype(str)
    rarity = np.log(len(examples) / held.getnnz(axis=0)) * np.where(
        np.char.find(terms, ":") < 0, 1, STEM_SHARE
    )
    vectors = encoder.encode([line.text for line in examples])
    centre = vectors.mean(axis=0)
    inputs = sparse.hstack([vectors - centre, TERMS_SHARE * normalize(held @ sparse.diags(rarity))]).tocsr()
    labels = [line.matter for line in examples]
    # No intercepts: how many lines a matter happens to have says nothing of how often it is asked.
    models = [
        LogisticRegression(C=LOOSENESS, fit_intercept=False).fit(inputs, labels),
        RidgeClassifier(RIDGE, fit_intercept=False, solver="cholesky").fit(inputs.toarray(), labels),
    ]
    weights = np.hstack([(model.coef_ - model.coef_.mean(axis=0)).T for model in models])
    by_meaning, by_term = np.split(weights, [encoder.DIMENSIONS])
    return {
        "terms": terms,
        "rarity": rarity.astype(np.float32),
        "by_term": (TERMS_SHARE * by_term).astype(np.float16),
        "by_meaning": by_meaning.astype(np.float32),
        "bias": (-centre @ by_meaning).astype(np.float32),
    }


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from knowledge.documents.matters import WEIGHTS

    examples = lines()
    np.savez_compressed(WEIGHTS, fingerprint=fingerprint(), **fit(examples))
    print(f"{len(examples)} lines on {len({line.matter for line in examples})} matters")


if __name__ == "__main__":
    main()
