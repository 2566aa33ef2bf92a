"""Fits agents/classifier/details.npz to product_questions.txt: `python -m benchmarks.fit_details`.

It prints how many questions would get a gap or a notice, each with weights that were fitted without it.
"""

import hashlib
import os
from collections import Counter
from pathlib import Path

import django
import numpy as np

QUESTIONS = Path(__file__).with_name("product_questions.txt")
LOOSENESS = 20
FOLDS = 5


def fingerprint() -> str:
    return hashlib.sha256(QUESTIONS.read_text("utf-8").encode()).hexdigest()


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    from agents.classifier.details import KINDS, WEIGHTS
    from agents.classifier.features import BUCKETS, spelling, strengths
    from agents.open_questions import LIKELY, SURE
    from knowledge.encoder import DIMENSIONS, encode

    lines = [line for line in QUESTIONS.read_text("utf-8").splitlines() if not line.startswith("#")]
    labels, texts = zip(*(line.split("|", 1) for line in lines), strict=True)
    runs = [spelling(text) for text in texts]
    rarity = np.log(len(texts) / (1 + np.bincount(np.concatenate(runs), minlength=BUCKETS))).astype(
        np.float32
    )
    values = np.concatenate([strengths(own, rarity) for own in runs])
    starts = np.cumsum([0, *map(len, runs)])
    spelt = sparse.csr_array((values, np.concatenate(runs), starts), shape=(len(texts), BUCKETS))
    inputs = sparse.hstack([sparse.csr_array(encode(texts)), spelt]).tocsr()

    model = LogisticRegression(C=LOOSENESS, max_iter=1000)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    left_out = cross_val_predict(model, inputs, labels, cv=folds, method="predict_proba")
    outcomes = np.array(["nothing", "notice", "gap"])[
        np.digitize(1 - left_out[:, KINDS.index("quote")], [LIKELY, SURE])
    ]
    for kind in KINDS:
        print(kind, dict(Counter(outcomes[np.array(labels) == kind].tolist())))

    by_meaning, by_run = np.split(model.fit(inputs, labels).coef_.T.astype(np.float16), [DIMENSIONS])
    np.savez_compressed(
        WEIGHTS,
        fingerprint=fingerprint(),
        by_meaning=by_meaning,
        by_run=by_run,
        rarity=rarity,
        bias=model.intercept_,
    )


if __name__ == "__main__":
    main()
