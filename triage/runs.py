"""Drives the graph for a conversation. Everything here is safe to repeat after a crash."""

import logging

from django.utils import timezone
from django.utils.translation import gettext as _

from agents import GRAPH_VERSION
from agents.checkpoints import Standing, Threads
from agents.specialists import cause
from config import kept
from config.outages import DATABASE_DOWN
from config.saving import save
from scheduling import changes
from triage import backlog, briefing, mailboxes, reconciling, status
from triage.locks import conversation_lock
from triage.models import Approval, Run

logger = logging.getLogger(__name__)

TRIES = 3


def read_mail(conversation_id: int, *, wait: bool = True) -> None:
    """Run the agents on whatever is waiting for them, until each run ends or pauses."""
    with conversation_lock(conversation_id, wait=wait) as threads:
        if threads is None:
            return
        waiting = backlog.of(conversation_id)
        if waiting is None or not mailboxes.caught_up(waiting.conversation.mailbox_id):
            return
        # A killed worker's claim comes first: it can be neither superseded nor left open.
        if claimed := waiting.claim():
            _carry_out_claimed(claimed, threads)
            waiting = backlog.of(conversation_id)
        while waiting and (run := waiting.next_run()):
            _start(run, threads)
            waiting = backlog.of(conversation_id)


def _start(run: Run, threads: Threads) -> None:
    if run.attempts >= TRIES:
        why = run.error or _("It stopped the worker %(tries)s times, so it was set aside.") % {"tries": TRIES}
        reconciling.set_aside(run, why, threads)
        return
    # Counted first, because a mail that kills the worker leaves no later chance.
    run.attempts += 1
    save(run, "attempts", wait_for_disk=False)
    try:
        if run.attempts > 1:
            threads.delete(run.thread)
        with kept.checked():
            reconciling.reconcile(run, threads.start(run.thread, briefing.starting_state(run)), threads)
    except DATABASE_DOWN:
        raise
    except Exception as error:
        logger.exception("Run %s failed", run.pk)
        Run.objects.filter(pk=run.pk).update(error=cause(error))


def carry_out(approval_id: int, *, wait: bool = True) -> None:
    """Claim a decision whose undo delay is over, and resume its run."""
    approval = Approval.objects.select_related("conversation").filter(pk=approval_id).first()
    if approval is None:
        return
    with conversation_lock(approval.conversation_id, wait=wait) as threads:
        if threads is not None and _claim(approval):
            _carry_out_claimed(approval, threads)


def _claim(approval: Approval) -> bool:
    # A colleague may have answered from a phone while we were down.
    if approval.verdict == "approve" and not mailboxes.caught_up(approval.conversation.mailbox_id):
        return False
    with status.changing(approval.conversation_id):
        due = Approval.objects.filter(
            pk=approval.pk, state=Approval.State.DECIDED, resume_at__lte=timezone.now()
        )
        claimed = due.update(state=Approval.State.CLAIMED)
        approval.refresh_from_db()
        if claimed and approval.verdict == "approve" and (change := approval.current_draft().change_id):
            changes.approve(change)
    # We hold the conversation's lock, so an earlier claim is a dead worker's, and ours to finish.
    return approval.state == Approval.State.CLAIMED


def _carry_out_claimed(approval: Approval, threads: Threads) -> None:
    run = approval.run
    for attempt in range(approval.attempts, TRIES):
        Approval.objects.filter(pk=approval.pk).update(attempts=attempt + 1)
        try:
            reconciling.reconcile(run, _resume(approval, threads), threads)
        except DATABASE_DOWN:
            raise
        except Exception as error:
            logger.exception("Approval %s could not be carried out", approval.pk)
            run.error = cause(error)
        else:
            return
    why = _("The decision could not be carried out, and nothing was sent. %(cause)s") % {"cause": run.error}
    reconciling.set_aside(run, why.strip(), threads)


def _resume(approval: Approval, threads: Threads) -> Standing:
    thread, paused_at = approval.run.thread, approval.current_draft().interrupt_id
    if approval.run.graph_version != GRAPH_VERSION:
        threads.delete(thread)
        Run.objects.filter(pk=approval.run_id).update(graph_version=GRAPH_VERSION)
    standing = threads.standing(thread)
    if standing.interrupt_id == paused_at:
        assert approval.decision is not None
        return threads.resume(thread, paused_at, approval.decision)
    if standing.midway or standing.state.get("decision") != approval.decision:
        # The checkpoint is broken, gone or about another decision. The rows can lead back to the pause.
        threads.delete(thread)
        return threads.start(thread, briefing.reopening_state(approval))
    return standing
