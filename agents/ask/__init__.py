"""Answers a question from staff. Importing this package loads no model library."""

from typing import TypedDict

from django.utils.translation import gettext as _

from agents.state import Step
from config.errors import MailroomError
from knowledge.text import storable

QUESTION_LIMIT = 2000


class Citation(TypedDict):
    label: str
    url: str


class Quoted(TypedDict):
    file: str
    text: str


class Reply(TypedDict):
    answer: str
    passages: list[Quoted]
    sources: list[Citation]
    steps: list[Step]
    author: str  # BUILT_IN, or the model's name if it wrote any part


def checked(question: str) -> str:
    question = storable(question).strip()
    if not question:
        raise MailroomError(_("The question is empty."))
    if len(question) > QUESTION_LIMIT:
        raise MailroomError(_("A question may have %(limit)s characters.") % {"limit": QUESTION_LIMIT})
    return question
