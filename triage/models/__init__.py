from triage.models.approvals import Approval, Draft, Run
from triage.models.conversations import Conversation, Event
from triage.models.mailboxes import Mailbox
from triage.models.messages import Attachment, Message, RawMail
from triage.models.outbox import Outgoing, OutgoingFile

__all__ = [
    "Approval",
    "Attachment",
    "Conversation",
    "Draft",
    "Event",
    "Mailbox",
    "Message",
    "Outgoing",
    "OutgoingFile",
    "RawMail",
    "Run",
]
