from triage.models.approvals import Approval, Draft, Run
from triage.models.conversations import Conversation, Event
from triage.models.mailboxes import FolderCursor, Mailbox
from triage.models.messages import Attachment, Message, RawMail
from triage.models.outbox import Alert, Outgoing, OutgoingFile

__all__ = [
    "Alert",
    "Approval",
    "Attachment",
    "Conversation",
    "Draft",
    "Event",
    "FolderCursor",
    "Mailbox",
    "Message",
    "Outgoing",
    "OutgoingFile",
    "RawMail",
    "Run",
]
