"""The "try a mail" box. A worker runs it, because the web process does not load the agents."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from agents.state import Mail
from knowledge.models import Shop
from triage import queues
from triage.models import Trial


@transaction.atomic
def submit(text: str, *, user: User) -> Trial:
    Trial.objects.filter(user=user).delete()
    trial = Trial.objects.create(user=user, text=text)
    queues.enqueue("triage.first_run.trials.run", trial.pk, ahead=True)
    return trial


def run(trial_id: int) -> None:
    from agents.rehearsal import rehearse
    from agents.specialists import cause

    waiting = Trial.objects.filter(pk=trial_id, result__isnull=True)
    if trial := waiting.first():
        try:
            state = rehearse(_as_mail(trial.text))
        except Exception as error:
            waiting.update(result={"error": cause(error)})
        else:
            waiting.update(result={"reading": state["reading"], "draft": state.get("draft")})


def _as_mail(text: str) -> Mail:
    return Mail(
        id=None,
        correspondent="trial@mailroom.invalid",
        sender_name="",
        subject="",
        text=text,
        date=timezone.localtime(timezone=Shop.current().zone).isoformat(),
        machine=None,
        attachments=[],
        calendar="",
        history=[],
    )
