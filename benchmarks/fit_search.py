"""Fits the weights of knowledge/documents/ranking.py, and prints them: `python -m benchmarks.fit_search`.

The shops and questions in questions/ are invented and model-labelled: bare questions, and whole mails
that go through the classifier first. The figures are for each shop with the weights fitted on the others.
"""

import csv
import os
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import django
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from knowledge.documents.questions import Question
    from knowledge.documents.ranking import Ranked

FOLDER = Path(__file__).parent / "questions"
PENALTY = 0.2
Array = NDArray[np.float64]
Weights = dict[str, float]


@dataclass
class Case:
    kind: str  # the file that it comes from
    shop: str
    fact: str  # words of the passage that answers; empty when none does
    found: list["Ranked"]

    def signs(self, names: Weights) -> Array:
        return np.array([[entry.signs[name] for name in names] for entry in self.found])

    def right(self) -> Array:
        return np.array([bool(self.fact) and self.fact in entry.passage.text for entry in self.found], float)

    def ranks(self, order: Weights) -> list[int]:
        return list(np.argsort(-self.signs(order) @ np.array(list(order.values()))))


def bare_question(row: dict[str, str]) -> "Question":
    from knowledge.documents.questions import Question

    return Question(row["question"], row["language"], tuple(filter(None, [row["statement"], row["subject"]])))


def first_question(row: dict[str, str]) -> "Question":
    from agents import classifier
    from agents.questions import questions_of
    from agents.state import Mail
    from agents.trace import Trace

    mail = Mail(
        id=None,
        correspondent="customer@example.org",
        sender_name="",
        subject=row["subject"],
        text=row["text"],
        date="2027-03-01T09:00:00+00:00",
        machine=None,
        attachments=[],
        calendar="",
        history=[],
    )
    return questions_of(mail, classifier.read(mail, Trace("classifier")))[0]


def gather() -> list[Case]:
    from knowledge.documents import index, ranking, retrieval
    from knowledge.models import Document, SearchIndex

    cases = []
    for path in sorted(FOLDER.glob("*.md")):
        Document.objects.update_or_create(name="policies.md", defaults={"text": path.read_text("utf-8")})
        index.update()
        for kind, question_in in {"questions": bare_question, "mails": first_question}.items():
            with (FOLDER / f"{kind}.csv").open(encoding="utf-8", newline="") as file:
                rows = [row for row in csv.DictReader(file) if row["shop"] == path.stem]
            for row in rows:
                [found] = retrieval.shortlists(SearchIndex.objects.get(active=True), [question_in(row)], None)
                cases.append(Case(kind, path.stem, row["fact"], ranking.rank(found)))
    return cases


def fit_choice(names: Weights, choices: list[tuple[Array, Array]]) -> Weights:
    """Newton's method for the weights that make the right rows of each choice the likeliest."""
    weights, penalty = np.zeros(len(names)), np.diag([0.01 if name == "bias" else PENALTY for name in names])
    for _step in range(15):
        slope, curve = penalty @ weights, penalty.copy()
        for signs, right in choices:
            odds = np.exp(signs @ weights - (signs @ weights).max())
            chances = odds / odds.sum()
            spread = signs - chances @ signs
            slope += (chances - right / right.sum()) @ signs
            curve += spread.T @ (spread * chances[:, None])
        weights -= np.linalg.solve(curve, slope)
    return dict(zip(names, weights.round(1).tolist(), strict=True))


def fit(cases: list[Case]) -> tuple[Weights, Weights]:
    from knowledge.documents.ranking import ANSWERS, ORDER

    order = fit_choice(ORDER, [(case.signs(ORDER), case.right()) for case in cases if case.right().any()])
    # Whether to answer is a choice too: between the best passage and a row of zeros.
    choices = []
    for case in cases:
        best = case.ranks(order)[0]
        signs, right = case.signs(ANSWERS)[best], case.right()[best]
        choices.append((np.array([signs, 0 * signs]), np.array([right, 1 - right])))
    return order, fit_choice(ANSWERS, choices)


def report(cases: list[Case]) -> None:
    from knowledge.documents.search import ANSWERS_FROM

    figures: dict[str, list[bool]] = defaultdict(list)
    for shop in sorted({case.shop for case in cases}):
        order, answers = fit([case for case in cases if case.shop != shop])
        for case in (case for case in cases if case.shop == shop):
            ranks = case.ranks(order)
            chance = 1 / (1 + np.exp(-case.signs(answers)[ranks[0]] @ np.array(list(answers.values()))))
            answered, right = case.found[ranks[0]].possible and chance >= ANSWERS_FROM, case.right()[ranks]
            if case.fact:
                figures[f"{case.kind}: first"].append(answered and bool(right[0]))
                figures[f"{case.kind}: wrong"].append(answered and not right[0])
                figures[f"{case.kind}: top3"].append(bool(right[:3].any()))
            else:
                figures[f"{case.kind}: abstains"].append(not answered)
    for name, seen in sorted(figures.items()):
        print(f"{name} {np.mean(seen):.3f} of {len(seen)}")
    print("ORDER = {}\nANSWERS = {}".format(*fit(cases)))


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        Path(home).chmod(0o711)
        for variable in ("DATABASE_URL", "CHROMA_URL", "MAILROOM_EMBEDDING_MODEL"):
            os.environ.pop(variable, None)
        os.environ.update(MAILROOM_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from config import database
        from config.services import postgres

        postgres.start()
        database.prepare()
        report(gather())


if __name__ == "__main__":
    main()
