"""Answers that a person wrote once, kept so that the next customer gets them."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge import languages
from knowledge.documents import tasks
from knowledge.models import SavedAnswer, Translation, UnansweredQuestion
from knowledge.text import storable

QUESTION_LIMIT = 500


def one_line(question: str) -> str:
    return " ".join(storable(question).split())[:QUESTION_LIMIT]


@transaction.atomic
def save_answer(*, question: str, answer: str, language: str, message_id: int | None) -> SavedAnswer:
    """A second answer to the same question replaces the first. It is indexed in the background."""
    question, answer = one_line(question), "\n".join(storable(answer).strip().splitlines())
    if not question or not answer:
        raise MailroomError(_("A saved answer needs both a question and an answer."))
    if language not in languages.CODES:
        raise MailroomError(_("“%(language)s” is not one of Mailroom's languages.") % {"language": language})
    saved = SavedAnswer.objects.filter(question__iexact=question, language=language).first() or SavedAnswer()
    saved.question, saved.answer, saved.language, saved.message_id = question, answer, language, message_id
    keep(saved)
    return saved


@transaction.atomic
def keep(saved: SavedAnswer) -> None:
    saved.save()
    dismiss(UnansweredQuestion.objects.filter(text__iexact=saved.question))
    tasks.index_soon()


@transaction.atomic
def settle(asked: UnansweredQuestion, answer: str) -> None:
    """Answer a listed question, which may have been reworded to serve everyone."""
    save_answer(question=asked.text, answer=answer, language=asked.language, message_id=asked.message_id)
    dismiss(UnansweredQuestion.objects.filter(pk=asked.pk))


def dismiss(questions: QuerySet[UnansweredQuestion]) -> None:
    """Take them off the list, with all the others that ask the same."""
    UnansweredQuestion.objects.filter(topic__in=questions.values("topic")).delete()


@transaction.atomic
def remove(answers: QuerySet[SavedAnswer]) -> None:
    """They stop answering at once, and their vectors go in the background."""
    if answers.delete()[0]:
        tasks.index_soon()


@transaction.atomic
def forget_messages(message_ids: Collection[int]) -> None:
    """Erase all that the documents' side has learnt from these messages."""
    remove(SavedAnswer.objects.filter(message_id__in=message_ids))
    Translation.objects.filter(message_id__in=message_ids).delete()
    UnansweredQuestion.objects.filter(message_id__in=message_ids).delete()
