"""The mails in this folder are invented and model-labelled.

A line has the one time asked for, or a dash, and then a mail with {what it asks for}, [the meeting that it
changes] and <what it rules out>.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from agents.scheduler.grammar import request, second_opinion
from agents.scheduler.grammar.cues import cues_of
from agents.scheduler.grammar.roles import Context
from agents.scheduler.grammar.tokens import tokenize

FOLDER = Path(__file__).parent
WRITTEN = datetime(2027, 3, 3, 10, tzinfo=UTC)
MARKS = "{[<"  # in the order of ROLES
LOOSENESS, SEEN, SLIGHT, FOLDS = 0.5, 2, 0.03, 5
_MARKED = re.compile(r"[{\[<].*?[}\]>]")


@dataclass
class Case:
    language: str
    start: str
    marked: str

    @property
    def text(self) -> str:
        return _MARKED.sub(lambda found: found[0][1:-1], self.marked)

    def examples(self) -> Iterator[tuple[set[str], int]]:
        """Each mention's cues, and its place in ROLES."""
        marks = {
            at - 2 * before: MARKS.index(found[0][0])
            for before, found in enumerate(_MARKED.finditer(self.marked))
            for at in range(found.start(), found.end() - 2)
        }
        context = Context(tokenize(self.text, self.language))
        for mention, cues in zip(context.mentions, cues_of(context, context.roles()), strict=True):
            starts = (token.offset for token in context.tokens[mention.start : mention.end])
            yield cues, next((marks[at] for at in starts if at in marks), len(MARKS))

    def outcome(self) -> str:
        moment = request.read(self.text, request.Setting(self.language, WRITTEN, ZoneInfo("UTC"))).moment
        read = f"{moment:%m-%d %H:%M}" if moment else "-"
        return "right" if read == self.start else "wrong time" if moment else "missed"


def cases() -> list[Case]:
    return [
        Case(file.name[:2], *line.split("|", 1))
        for file in sorted(FOLDER.glob("*.txt"))
        for line in file.read_text("utf-8").splitlines()
    ]


def fit(taught: Sequence[Case]) -> dict[str, list[float]]:
    cues, roles = zip(*(example for case in taught for example in case.examples()), strict=True)
    common = {cue for cue, count in Counter(cue for own in cues for cue in own).items() if count >= SEEN}
    names = MultiLabelBinarizer(sparse_output=True)
    model = LogisticRegression(C=LOOSENESS, fit_intercept=False, max_iter=1000)
    model.fit(names.fit_transform([own & common for own in cues]), roles)
    rows = zip(names.classes_, model.coef_.T.round(2).tolist(), strict=True)
    return {cue: row for cue, row in rows if max(map(abs, row)) >= SLIGHT}


def teach() -> None:
    """The figures are for each mail with weights that were fitted without it."""
    every, left_out = cases(), Counter[str]()
    with patch.object(request, "roles_in", Context.roles):
        print("rules alone", dict(Counter(case.outcome() for case in every)))
    for fold in range(FOLDS):
        unseen = fit([case for at, case in enumerate(every) if at % FOLDS != fold])
        with patch.object(second_opinion, "weights", return_value=unseen):
            left_out.update(case.outcome() for case in every[fold::FOLDS])
    print("with the model", dict(left_out))
    lines = (f"{json.dumps(cue, ensure_ascii=False)}: {row}" for cue, row in fit(every).items())
    second_opinion.WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
