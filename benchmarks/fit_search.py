"""Fits the weights of knowledge/documents/ranking.py, and prints them: `python -m benchmarks.fit_search`.

The shops and questions in questions/ are invented and model-labelled: bare questions, and whole mails
that go through the classifier first. A shop is one document or a folder of them. The figures are for each
shop with the weights fitted on the others.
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
from scipy.optimize import minimize

if TYPE_CHECKING:
    from knowledge.documents.questions import Question
    from knowledge.documents.ranking import Ranked

FOLDER = Path(__file__).parent / "questions"
PENALTY = 0.2
Array = NDArray[np.float64]
Weights = dict[str, float]
Choice = tuple[Array, Array]  # a row of signs for each alternative, and which of them are right


@dataclass
class Case:
    kind: str  # the file that it comes from
    shop: str
    fact: str  # words of the passage that answers; empty when none does
    found: list["Ranked"]
    sentences: list[Weights]  # the signs of each sentence of the passage that answers
    telling: list[bool]  # which of those hold the fact

    def right(self) -> Array:
        return np.array([_holds(entry.passage.text, self.fact) for entry in self.found], float)

    def signs(self, names: Weights) -> Array:
        return _table([entry.signs for entry in self.found], names)

    def ranks(self, order: Weights) -> list[int]:
        return list(np.argsort(-self.signs(order) @ np.array(list(order.values()))))


def _holds(text: str, fact: str) -> bool:
    return bool(fact) and fact in " ".join(text.split())


def _table(rows: list[Weights], names: Weights) -> Array:
    return np.array([[signs[name] for name in names] for signs in rows])


def bare_question(row: dict[str, str]) -> "Question":
    from knowledge.documents.questions import Question

    return Question(row["question"], row["language"], tuple(filter(None, [row["statement"], row["subject"]])))


def first_question(row: dict[str, str]) -> "Question | None":
    """None when the classifier sees no question about terms, which no weight here can mend."""
    from agents import classifier
    from agents.questions import questions_of
    from agents.trace import Trace
    from benchmarks.mails import mail_of

    mail = mail_of(row)
    reading = classifier.read(mail, Trace("classifier"))
    return questions_of(mail, reading)[0] if "policy" in reading["categories"] else None


def gather() -> list[Case]:
    from knowledge.documents import index
    from knowledge.models import Document

    rows = defaultdict(list)
    for kind in ("questions", "mails"):
        with (FOLDER / f"{kind}.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                rows[row["shop"]].append((kind, row))
    cases = []
    for shop, asked in sorted(rows.items()):
        Document.objects.all().delete()
        for path in [*FOLDER.glob(f"{shop}.md"), *sorted(FOLDER.glob(f"{shop}/*.md"))]:
            Document.objects.create(name=path.name, text=path.read_text("utf-8"))
        index.update(full=True)  # Chroma slows down among many deleted vectors
        for kind, row in asked:
            if question := first_question(row) if kind == "mails" else bare_question(row):
                cases.append(searched(question, kind, shop, row["fact"]))
    return cases


def searched(question: "Question", kind: str, shop: str, fact: str) -> Case:
    from knowledge.documents import ranking, retrieval
    from knowledge.models import SearchIndex

    [found] = retrieval.shortlists(SearchIndex.objects.get(active=True), [question], None)
    ranked = ranking.rank(found)
    answer = next((entry for entry in ranked if _holds(entry.passage.text, fact)), None)
    if answer is None:
        return Case(kind, shop, fact, ranked, [], [])
    # A sentence is plain text, and a table's row has the names of its columns between the cells.
    parts = [part.strip(" .") for part in fact.replace("*", "").split("|")]
    telling = [all(part in sentence["text"] for part in parts) for sentence in answer.passage.sentences]
    return Case(kind, shop, fact, ranked, ranking.sentence_signs(answer, found), telling)


def fit_choice(names: Weights, choices: list[Choice]) -> Weights:
    """The weights that make the right rows of each choice the likeliest."""
    signs, right = (np.concatenate(part) for part in zip(*choices, strict=True))
    owner = np.repeat(np.arange(len(choices)), [len(rows) for rows, _right in choices])
    wanted = right / np.bincount(owner, right)[owner]
    penalty = np.array([0.01 if name == "bias" else PENALTY for name in names])

    def loss_and_slope(weights: Array) -> tuple[float, Array]:
        odds = np.exp(signs @ weights)
        chances = odds / np.bincount(owner, odds)[owner]
        loss = penalty @ weights**2 / 2 - wanted @ np.log(chances)
        return float(loss), penalty * weights + (chances - wanted) @ signs

    best = minimize(loss_and_slope, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, best.x.round(1).tolist(), strict=True))


def fit(cases: list[Case]) -> tuple[Weights, Weights, Weights]:
    from knowledge.documents.ranking import ANSWERS, ORDER, SENTENCE

    order = fit_choice(ORDER, [(case.signs(ORDER), case.right()) for case in cases if case.right().any()])
    # Whether to answer is a choice too: between the best passage and a row of zeros.
    choices = []
    for case in cases:
        best = case.ranks(order)[0]
        signs, right = case.signs(ANSWERS)[best], case.right()[best]
        choices.append((np.array([signs, 0 * signs]), np.array([right, 1 - right])))
    told = [(_table(c.sentences, SENTENCE), np.array(c.telling, float)) for c in cases if any(c.telling)]
    return order, fit_choice(ANSWERS, choices), fit_choice(SENTENCE, told)


def report(cases: list[Case]) -> None:
    from knowledge.documents.search import ANSWERS_FROM

    figures: dict[str, list[bool]] = defaultdict(list)
    for shop in sorted({case.shop for case in cases}):
        order, answers, sentence = fit([case for case in cases if case.shop != shop])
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
            if any(case.telling):
                scores = _table(case.sentences, sentence) @ np.array(list(sentence.values()))
                figures[f"{case.kind}: sentence"].append(case.telling[scores.argmax()])
    for name, seen in sorted(figures.items()):
        print(f"{name} {np.mean(seen):.3f} of {len(seen)}")
    print("ORDER = {}\nANSWERS = {}\nSENTENCE = {}".format(*fit(cases)))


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
