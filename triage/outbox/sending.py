"""Claims a queued mail and delivers it, and clears up after a worker that died doing so.

The sender holds an advisory lock throughout, so a row that is SENDING with its lock free has lost its
worker. Postgres drops the locks of living workers too when it restarts, which is why each step also
checks the row's `claim`.
"""

import logging
import uuid
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.models import Shop
from triage import alerts, answering, intake, status
from triage.mail.compose import File, Letter, Sender, compose
from triage.mailboxes import caught_up
from triage.mailboxes.errors import ServerError, TemporaryError, UncertainError
from triage.mailboxes.locks import Work, holding
from triage.mailboxes.routes import Route, route_for
from triage.models import Mailbox, Outgoing
from triage.outbox import outcomes

logger = logging.getLogger(__name__)

State = Outgoing.State
MOST_CRASHES = 3
CATCH_UP_WAIT = timedelta(seconds=5)
MINUTE = timedelta(minutes=1)


class ClaimLostError(MailroomError):
    """The sweep took this worker for dead, and the mail is no longer its to send."""


def due() -> list[int]:
    waiting = Outgoing.objects.filter(state=State.QUEUED, send_at__lte=timezone.now())
    return list(waiting.order_by("send_at", "pk").values_list("pk", flat=True))


def send(outgoing_id: int) -> None:
    """Safe to call at any time and from many workers: only one claims the mail, and only when it is due."""
    waiting = Outgoing.objects.filter(pk=outgoing_id, state=State.QUEUED, send_at__lte=timezone.now())
    if (outgoing := waiting.select_related("conversation", "parent").first()) is None:
        return
    route = route_for(outgoing.conversation, outgoing.parent)
    with holding(Work.SENDING, outgoing.pk) as lock:
        if lock and _claim(outgoing, route):
            _record(outgoing, _attempt(outgoing, route))
            _join_conversation(outgoing.pk)


def sweep() -> None:
    """Quick, and without network: the fetcher makes the copies to Sent on the connection that it has."""
    for outgoing in Outgoing.objects.filter(state=State.SENDING).only("conversation"):
        with holding(Work.SENDING, outgoing.pk) as lock:
            if lock:
                _recover(outgoing)
    unjoined = Outgoing.objects.filter(handed_over__isnull=False, sent_at__isnull=False)
    for outgoing_id in unjoined.exclude(state__in=(State.SENDING, State.UNCERTAIN)).values_list(
        "pk", flat=True
    ):
        with holding(Work.SENDING, outgoing_id) as lock:
            if lock:
                _join_conversation(outgoing_id)
    alerts.enqueue_due()


def _claim(outgoing: Outgoing, route: Route) -> bool:
    with status.changing(outgoing.conversation_id) as conversation:
        outgoing.refresh_from_db()
        now = timezone.now()
        row = Outgoing.objects.filter(pk=outgoing.pk, state=State.QUEUED, send_at__lte=now)
        if not row.exists():
            return False
        if not (outgoing.insisted or caught_up(conversation.mailbox_id)):
            text = _("Waiting until %(address)s has been read again, in case a colleague has answered.")
            row.update(send_at=now + CATCH_UP_WAIT, error=text % {"address": conversation.mailbox})
            return False
        if _colleague_answered(outgoing):
            text = _("Held back, because a colleague answered while it waited. Try again to send it anyway.")
            outcomes.settle(outgoing, State.FAILED, text)
            return False
        if route.mailbox and (turn := _next_turn(route.mailbox)):
            row.update(send_at=turn, error="")
            return False
        claimed = row.update(
            state=State.SENDING,
            claim=uuid.uuid4(),
            attempts=outgoing.attempts + 1,
            attempted_at=now,
            mailbox=route.mailbox,
            handed_over=None,
        )
        outgoing.refresh_from_db()
    return bool(claimed)


def _colleague_answered(outgoing: Outgoing) -> bool:
    # An invitation confirms a booking that the colleague's mail knows nothing of.
    if outgoing.insisted or outgoing.sent_at or outgoing.invitation or not outgoing.parent:
        return False
    # Since the decision: one that came while the approval was being carried out could not withdraw it.
    decided = (outgoing.approval.decided_at if outgoing.approval else None) or outgoing.created_at
    replies = outgoing.conversation.messages.filter(
        ours=True, outgoing=None, machine="", received_at__gt=decided
    )
    parent = outgoing.parent
    return any(
        answering.answers(reply, parent, answering.outline(outgoing.conversation)) for reply in replies
    )


def _next_turn(mailbox: Mailbox) -> datetime | None:
    """When the mailbox may send again, or None if it may now."""
    # Locked, so that two workers do not both take the minute's last turn.
    list(Mailbox.objects.select_for_update(no_key=True).filter(pk=mailbox.pk).values_list("pk"))
    recent = Outgoing.objects.filter(mailbox=mailbox, attempted_at__gt=timezone.now() - MINUTE)
    times = recent.order_by("-attempted_at").values_list("attempted_at", flat=True)
    oldest = next(iter(times[mailbox.sends_per_minute - 1 : mailbox.sends_per_minute]), None)
    return oldest + MINUTE if oldest else None


def _attempt(outgoing: Outgoing, route: Route) -> dict[str, ServerError] | MailroomError:
    """The recipients that were refused, or what stopped the whole mail."""

    def hand_over() -> None:
        ours = Outgoing.objects.filter(pk=outgoing.pk, state=State.SENDING, claim=outgoing.claim)
        if not ours.update(handed_over=raw):
            raise ClaimLostError

    try:
        raw = compose(_letter(outgoing, route.sender))
        return route.deliver(
            raw,
            to=[address for address in outgoing.to if address not in outgoing.reached],
            cc=[address for address in outgoing.cc if address not in outgoing.reached],
            before_commit=hand_over,
        )
    except MailroomError as error:
        return error


def _letter(outgoing: Outgoing, sender: Sender) -> Letter:
    parent = outgoing.parent
    return Letter(
        sender=sender,
        to=outgoing.to,
        cc=outgoing.cc,
        subject=outgoing.subject,
        body=outgoing.body,
        message_id=outgoing.message_id,
        # Not the time of delivery: a delayed reply must not look like the answer to a later mail.
        date=outgoing.released_at.astimezone(Shop.current().zone),
        in_reply_to=parent.message_id if parent else "",
        references=(parent.references or [parent.in_reply_to]) if parent else [],
        invitation=outgoing.invitation,
        files=[
            File(file.filename, file.content_type, bytes(file.content))
            for file in outgoing.files.order_by("pk")
        ],
        auto_submitted="auto-replied" if outgoing.automatic else "",
    )


def _record(attempt: Outgoing, result: dict[str, ServerError] | MailroomError) -> None:
    with status.changing(attempt.conversation_id):
        outgoing = Outgoing.objects.filter(pk=attempt.pk, claim=attempt.claim).first()
        if outgoing is None or isinstance(result, ClaimLostError):
            return
        if isinstance(result, dict):
            outcomes.delivered(outgoing, result)
            return
        if outgoing.state not in (State.SENDING, State.UNCERTAIN):
            return
        logger.warning("Outgoing mail %s: %s", outgoing.pk, result)
        if isinstance(result, UncertainError):
            outcomes.settle(outgoing, State.UNCERTAIN, str(result))
            return
        outgoing.handed_over = None
        if isinstance(result, TemporaryError):
            outcomes.back_off(outgoing, str(result))
        else:
            outcomes.settle(outgoing, State.FAILED, str(result))


def _recover(outgoing: Outgoing) -> None:
    with status.changing(outgoing.conversation_id):
        outgoing = Outgoing.objects.get(pk=outgoing.pk)
        if outgoing.state != State.SENDING:
            return
        outgoing.crashes += 1
        if outgoing.handed_over:
            text = _("Mailroom was stopped just as this mail went out. It may or may not have arrived.")
            outcomes.settle(outgoing, State.UNCERTAIN, text)
        elif outgoing.crashes >= MOST_CRASHES:
            text = _("Sending was interrupted %(count)s times, before anything went out.")
            outcomes.settle(outgoing, State.FAILED, text % {"count": outgoing.crashes})
        else:
            outcomes.settle(outgoing, State.QUEUED)


def _join_conversation(outgoing_id: int) -> None:
    row = Outgoing.objects.filter(pk=outgoing_id, handed_over__isnull=False, sent_at__isnull=False)
    row = row.exclude(state__in=(State.SENDING, State.UNCERTAIN))
    if (outgoing := row.first()) and outgoing.handed_over:
        if outgoing.sent_message_id is None:
            intake.receive(bytes(outgoing.handed_over), source="outbox", mailbox=outgoing.mailbox, ours=True)
        row.update(handed_over=None)
