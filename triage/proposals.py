"""Gives each proposal of an outside MCP client a run, which takes it to the approval queue."""

from django.db import IntegrityError, transaction

from agents import GRAPH_VERSION
from scheduling import changes
from scheduling.models import CalendarChange
from triage import queues
from triage.models import Conversation, Run


def collect() -> None:
    waiting = set(changes.outside_proposals())
    known = Run.objects.filter(proposal_id__in=waiting).values_list("proposal_id", flat=True)
    for change in CalendarChange.objects.filter(pk__in=waiting.difference(known)):
        try:
            _open_conversation(change)
        except IntegrityError:
            continue  # another machine's clock got there first


@transaction.atomic
def _open_conversation(change: CalendarChange) -> None:
    conversation = Conversation.objects.create(
        correspondent=change.attendee,
        correspondent_name=change.name,
        subject=change.subject,
        categories=["meeting"],
    )
    conversation.runs.create(proposal_id=change.pk, graph_version=GRAPH_VERSION)
    queues.read_mail(conversation.pk)
