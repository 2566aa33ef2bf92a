"""An approved reply that could not leave for an hour has its facts checked again."""

from datetime import timedelta

from django.utils import timezone

from agents import GRAPH_VERSION, deciding
from triage import queues, status
from triage.models import Event, Message, Outgoing

FRESH_FOR = timedelta(hours=1)


def still_true(outgoing_id: int) -> bool:
    """If not, the reply is taken out of the outbox and its draft returns to the queue."""
    late = Outgoing.objects.filter(
        pk=outgoing_id, state=Outgoing.State.QUEUED, checked_at__lt=timezone.now() - FRESH_FOR
    )
    late = late.filter(sent_at=None)  # once some recipients have it, the rest get the same
    outgoing = late.select_related("approval__run").first()
    if outgoing is None or outgoing.approval is None:
        return True
    approval = outgoing.approval
    _findings, changes = deciding.refresh(approval.current_draft().findings, [])
    if not changes:
        late.update(checked_at=timezone.now())
        return True
    with status.changing(outgoing.conversation_id) as conversation:
        if late.update(state=Outgoing.State.CANCELLED):
            message_id = approval.run.message_id
            conversation.runs.create(message_id=message_id, reopens=approval, graph_version=GRAPH_VERSION)
            Message.objects.filter(pk=message_id or 0).update(status=Message.Status.QUEUED)
            conversation.events.create(kind=Event.Kind.RETURNED)
            queues.read_mail(conversation.pk)
    return False
