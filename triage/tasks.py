"""What the workers run. A task that finds another worker in its conversation leaves it to the clock."""

from contextlib import suppress

from agents import inventory
from agents.trace import Trace
from triage import approvals, late_replies, locks, outbox, runs
from triage.models import Approval, Run


def read_mail(conversation_id: int) -> None:
    runs.read_mail(conversation_id, wait=False)


def carry_out(approval_id: int) -> None:
    runs.carry_out(approval_id, wait=False)


def refresh_draft(approval_id: int) -> None:
    """Only a change that makes the text untrue is worth a new version under the approver's hands."""
    if approval := Approval.objects.filter(pk=approval_id, state=Approval.State.OPEN).first():
        draft = approval.current_draft()
        if inventory.refresh(draft.findings["inventory"], Trace("inventory"))[1]:
            with suppress(approvals.StaleDraftError):
                approvals.revise(approval, version=draft.version, revision={}, user=None)


def send(outgoing_id: int) -> None:
    if late_replies.still_true(outgoing_id):
        outbox.send(outgoing_id)


def prune(run_id: int) -> None:
    if run := Run.objects.filter(pk=run_id, finished_at__isnull=False).first():
        locks.threads().delete(run.thread)
