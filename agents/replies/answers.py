"""The part of a reply that answers questions from the shop's documents."""

import re

from django.utils.text import Truncator
from django.utils.translation import gettext_noop

from agents.gaps import gap
from agents.notices import notice
from agents.state import Answer, Fact, ResearchFinding, Section
from knowledge.wording import Phrases

NEEDS_TRANSLATION = gettext_noop(
    "%(file)s is not in the customer's language. Translate the part quoted from it."
)
SHORTEST_REPEAT = 20  # "Yes." may be said twice
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[^a-z])")


def compose(finding: ResearchFinding, phrases: Phrases) -> Section:
    section = Section(text="", facts=[], notices=[])
    paragraphs = []
    for number, (answer, text) in enumerate(
        zip(finding["answers"], said(finding["answers"]), strict=True), 1
    ):
        question, passage = Truncator(answer["question"]).chars(160), answer["passage"]
        if passage is None:
            # Not quoted: a question can hold a claim, which would then stand in our reply.
            paragraphs.append(gap(phrases("answers.missing", number=number)))
            remark = gettext_noop("The documents don't answer “%(question)s”. Write that part yourself.")
            section["notices"].append(notice(remark, needs_person=True, question=question))
        elif text:
            paragraphs.append(text)
            label = f"{passage['file']} › {passage['heading']}"
            fact = Fact(kind="passage", label=label, detail=passage["text"], url=passage["url"])
            if fact not in section["facts"]:
                section["facts"].append(fact)
            translate = notice(NEEDS_TRANSLATION, needs_person=True, file=passage["file"])
            if answer["needs_translation"] and translate not in section["notices"]:
                section["notices"].append(translate)
    section["text"] = "\n\n".join(paragraphs)
    return section


def said(answers: list[Answer]) -> list[str]:
    """Each answer's excerpt, less the sentences that an earlier answer has already given."""
    texts: list[str] = []
    for answer in answers:
        earlier, lines = "\n".join(texts), []
        for line in answer["excerpt"].splitlines():
            parts = [line] if line.startswith("- ") else _SENTENCE_END.split(line)
            new = [
                part
                for part in parts
                if len(part) < SHORTEST_REPEAT or part.removeprefix("- ") not in earlier
            ]
            if new or not line:
                lines.append(" ".join(new))
        repeated = answer["excerpt"] in earlier
        texts.append("" if repeated else "\n".join(lines).strip())
    return texts
