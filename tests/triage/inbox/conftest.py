import pytest
from django.utils import timezone

from tests import flow
from triage import intake, status
from triage.models import Approval, Message


@pytest.fixture
def receive(shop):
    """A mail that the agents have left for a person."""

    def received(text="What do webcams cost?", *, outcome=Message.Status.NEEDS_PERSON, **details):
        message, _new = intake.receive(
            text if isinstance(text, bytes) else flow.eml(text, **details), enqueue=False
        )
        Message.objects.filter(pk=message.pk).update(status=outcome)
        status.refresh(message.conversation_id)
        return Message.objects.get(pk=message.pk)

    return received


@pytest.fixture
def drafted(receive):
    """An open approval, without the run of the graph that the browser tests make."""

    def approval(name="ana", *, needs_person=False, order=None, mail=None, **draft) -> Approval:
        message = receive(
            sender=f"{name}@example.org", outcome=Message.Status.AWAITING_APPROVAL, **mail or {}
        )
        with status.changing(message.conversation_id) as conversation:
            reading = {"language": "en", "order_number": order}
            run = conversation.runs.create(
                message=message, graph_version=1, reading=reading, created_at=timezone.now()
            )
            made = conversation.approvals.create(run=run, version=1, needs_person=needs_person)
            usual = {
                "to": message.reply_to,
                "body": "They cost 120.",
                "text": "They cost 120.",
                "author": "built-in",
            }
            made.drafts.create(version=1, **usual | draft)
        return made

    return approval


@pytest.fixture
def desk(client, staff):
    client.force_login(staff)
    return client
