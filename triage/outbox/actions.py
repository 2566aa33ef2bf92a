"""What people, and bounces, do to mail that is already in the outbox."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.text import storable
from triage import status
from triage.models import Event, Message, Outgoing
from triage.outbox import outcomes

State = Outgoing.State


def retry(outgoing: Outgoing, *, user: User | None) -> None:
    """Send it again, or now if it is waiting, to those whom it has not reached."""
    with _changing(outgoing, State.QUEUED, *Outgoing.TROUBLED):
        if outgoing.state == State.UNCERTAIN:
            outgoing.handed_over = None
        outgoing.send_at = outgoing.released_at = timezone.now()
        outgoing.attempts = outgoing.crashes = 0
        outgoing.insisted = True
        outcomes.settle(outgoing, State.QUEUED)
        outgoing.conversation.events.create(kind=Event.Kind.RETRIED, actor=user, detail=outgoing.subject)


def cancel(outgoing: Outgoing, *, user: User | None) -> None:
    """Take back a queued mail, or give up on a troubled one."""
    with _changing(outgoing, State.QUEUED, *Outgoing.TROUBLED):
        arrived = bool(set(outgoing.to) & set(outgoing.reached))
        if outgoing.sent_at is None:
            outgoing.handed_over = None
        outcomes.settle(outgoing, State.SENT if arrived else State.CANCELLED, outgoing.error)
        if not arrived:
            unanswered = Message.objects.filter(replies=outgoing, ours=False, status=Message.Status.SENT)
            unanswered.update(status=Message.Status.NEEDS_PERSON)
        outgoing.conversation.events.create(kind=Event.Kind.CANCELLED, actor=user, detail=outgoing.subject)


def mark_sent(outgoing: Outgoing, *, user: User | None) -> None:
    """An uncertain mail did arrive. The next sweep adds it to its conversation."""
    with _changing(outgoing, State.UNCERTAIN):
        outcomes.delivered(outgoing, {})
        outgoing.conversation.events.create(kind=Event.Kind.CONFIRMED, actor=user, detail=outgoing.subject)


def record_bounce(original_message_id: str, reason: str) -> Outgoing | None:
    outgoing = Outgoing.objects.filter(message_id=original_message_id).first()
    if outgoing is None:
        return None
    with status.changing(outgoing.conversation_id):
        outgoing.refresh_from_db()
        if outgoing.state != State.CANCELLED and (outgoing.sent_at or outgoing.handed_over):
            reason = storable(reason).strip() or _("The mail came back undelivered.")
            everyone = [*outgoing.to, *outgoing.cc]
            returned = [address for address in everyone if address.lower() in reason.lower()] or outgoing.to
            arrived = outgoing.reached if outgoing.sent_at else everyone
            outgoing.reached = [address for address in arrived if address not in returned]
            outgoing.sent_at = outgoing.sent_at or timezone.now()
            # What the attempt in flight, if any, has to say is older news than this.
            outgoing.claim = None
            outcomes.settle(outgoing, State.BOUNCED, reason)
    return outgoing


@contextmanager
def _changing(outgoing: Outgoing, *allowed: State) -> Iterator[None]:
    with status.changing(outgoing.conversation_id):
        outgoing.refresh_from_db()
        if outgoing.state not in allowed:
            text = _("It is too late for that. The state of this mail is now: %(state)s.")
            raise MailroomError(text % {"state": outgoing.get_state_display()})
        yield
