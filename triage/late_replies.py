"""An approved reply that could not leave for an hour has its facts checked again."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents import GRAPH_VERSION, deciding
from agents.specialists import cause
from config.outages import DATABASE_DOWN
from triage import queues, rereading, status
from triage.models import Event, Outgoing
from triage.outbox import outcomes

FRESH_FOR = timedelta(hours=1)
CHECK_AGAIN_AFTER = timedelta(minutes=1)


def still_true(outgoing_id: int) -> bool:
    """If not, the reply is taken out of the outbox and its draft returns to the queue."""
    late = Outgoing.objects.filter(
        pk=outgoing_id,
        state=Outgoing.State.QUEUED,
        checked_at__lt=timezone.now() - FRESH_FOR,
        sent_at=None,  # once some recipients have it, the rest get the same
    )
    outgoing = late.select_related("approval__run").first()
    if outgoing is None or outgoing.approval is None:
        return True
    approval = outgoing.approval
    try:
        _findings, changes = deciding.refresh(approval.current_draft().findings, [])
    except DATABASE_DOWN:
        raise
    except Exception as error:
        why = _("It has waited over an hour, and its facts cannot be checked again: %(cause)s")
        late.update(error=why % {"cause": cause(error)}, send_at=timezone.now() + CHECK_AGAIN_AFTER)
        return False
    if not changes:
        late.update(checked_at=timezone.now())
        return True
    with status.changing(outgoing.conversation_id) as conversation:
        if outgoing := late.first():
            outcomes.settle(outgoing, Outgoing.State.CANCELLED)
            conversation.events.create(kind=Event.Kind.RETURNED)
            message = approval.run.message
            if message is None or rereading.requeue(conversation, message) == message:
                conversation.runs.create(message=message, reopens=approval, graph_version=GRAPH_VERSION)
                queues.read_mail(conversation.pk)
    return False
