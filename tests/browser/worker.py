"""Plays the workers in a thread of their own, away from Playwright's event loop."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connections
from django.utils import timezone

from tests import flow
from triage import outbox, runs
from triage.models import Approval, Message, Outgoing


def _in_a_thread(work):
    def run():
        try:
            return work()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def arrive(text, *, name="Ana Souza", **details):
    sender = f"{name} <{name.split()[0].lower()}@example.org>"
    return _in_a_thread(lambda: flow.arrive(text, sender=sender, **details))


def catch_up():
    """Do everything that is waiting, as if the undo delay were over."""

    def work():
        for message in Message.objects.filter(status="queued"):
            runs.read_mail(message.conversation_id)
        decided = Approval.objects.filter(state="decided")
        decided.update(resume_at=timezone.now())
        for approval in decided:
            runs.carry_out(approval.pk)
        Outgoing.objects.filter(state="queued").update(send_at=timezone.now())
        for pk in outbox.due():
            outbox.send(pk)

    _in_a_thread(work)
