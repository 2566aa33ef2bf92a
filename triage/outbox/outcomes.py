"""Records how an attempt to send ended. Call these inside `status.changing`, on a freshly read row."""

from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling import changes
from triage import status
from triage.mailboxes.errors import ServerError, TemporaryError
from triage.models import Outgoing

State = Outgoing.State
FIRST_WAIT = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=30)
GIVE_UP_AFTER = timedelta(days=3)
# Long enough for a server that keeps its own copy to have made it.
COPY_DELAY = timedelta(seconds=5)


def settle(outgoing: Outgoing, state: State, error: str = "") -> None:
    outgoing.state, outgoing.error = state, error
    outgoing.save()
    if state not in Outgoing.PENDING:
        _tell_calendar(outgoing)
    if state in Outgoing.TROUBLED:
        # People close a conversation as soon as they have answered, long before a bounce comes.
        with status.changing(outgoing.conversation_id) as conversation:
            conversation.closed_at = conversation.snoozed_until = None


def delivered(outgoing: Outgoing, refused: Mapping[str, ServerError]) -> None:
    outgoing.reached += [address for address in outgoing.unreached if address not in refused]
    if outgoing.sent_at is None:
        outgoing.sent_at = timezone.now()
        outgoing.copy_at = outgoing.sent_at + COPY_DELAY if outgoing.mailbox_id else None
    if not refused:
        settle(outgoing, State.SENT)
    else:
        reached = _("It reached %(addresses)s.") % {"addresses": ", ".join(outgoing.reached)}
        error = " ".join([reached, *map(str, refused.values())])
        if any(isinstance(each, TemporaryError) for each in refused.values()):
            back_off(outgoing, error)
        else:
            settle(outgoing, State.FAILED, error)


def back_off(outgoing: Outgoing, error: str) -> None:
    now = timezone.now()
    if now - outgoing.released_at > GIVE_UP_AFTER and outgoing.attempts > 1:
        text = _("Given up after %(days)s days of trying. %(cause)s")
        settle(outgoing, State.FAILED, text % {"days": GIVE_UP_AFTER.days, "cause": error})
    else:
        outgoing.send_at = now + min(FIRST_WAIT * 2 ** min(outgoing.attempts - 1, 10), LONGEST_WAIT)
        settle(outgoing, State.QUEUED, error)


def _tell_calendar(outgoing: Outgoing) -> None:
    if not (outgoing.invitation and outgoing.approval):
        return
    if change_id := outgoing.approval.current_draft().change_id:
        changes.note_confirmation(change_id, failed=not set(outgoing.to) <= set(outgoing.reached))
