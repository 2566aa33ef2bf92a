"""Mail on its way out. A row is claimed once, and what may have arrived is never sent again unasked."""

from triage.mailboxes.routes import writes_to_folder
from triage.outbox.actions import cancel, mark_sent, record_bounce, retry
from triage.outbox.queueing import queue, recipients, refusal, signature_for
from triage.outbox.sending import due, send, sweep

__all__ = [
    "cancel",
    "due",
    "mark_sent",
    "queue",
    "recipients",
    "record_bounce",
    "refusal",
    "retry",
    "send",
    "signature_for",
    "sweep",
    "writes_to_folder",
]
