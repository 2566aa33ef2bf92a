"""Questions from the Ask page. A worker answers them, so that the web process stays small."""

import logging
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from agents.ask import checked
from agents.state import Step
from triage import queues
from triage.models import StaffQuestion

logger = logging.getLogger(__name__)

KEPT = timedelta(days=7)


@transaction.atomic
def ask(text: str, *, user: User) -> StaffQuestion:
    question = StaffQuestion.objects.create(text=checked(text), asked_by=user)
    queues.enqueue("triage.questions.answer", question.pk)
    return question


def answer(question_id: int) -> None:
    from agents.ask import supervisor

    row = StaffQuestion.objects.filter(pk=question_id)
    if not row.filter(started_at=None).update(started_at=timezone.now()):
        return
    steps: list[Step] = []

    def publish(step: Step) -> None:
        steps.append(step)
        row.update(steps=steps)

    try:
        row.update(reply=supervisor.answer(row.get().text, publish))
    except Exception:
        logger.exception("Question %s could not be answered", question_id)
        row.update(failed=True)


def forget_old() -> None:
    """A question or its answer may name a customer."""
    StaffQuestion.objects.filter(asked_at__lt=timezone.now() - KEPT).delete()
