from triage.models.approvals import Approval, Draft, Run
from triage.models.auto_replies import AutoReplyRule
from triage.models.conversations import Conversation, Event
from triage.models.mailboxes import FolderCursor, Mailbox
from triage.models.messages import Attachment, Message, RawMail
from triage.models.outbox import Alert, Outgoing, OutgoingFile
from triage.models.questions import StaffQuestion
from triage.models.teamwork import Presence, SavedReply, Submission
from triage.models.tokens import ApiToken
from triage.models.trials import Trial

__all__ = [
    "Alert",
    "ApiToken",
    "Approval",
    "Attachment",
    "AutoReplyRule",
    "Conversation",
    "Draft",
    "Event",
    "FolderCursor",
    "Mailbox",
    "Message",
    "Outgoing",
    "OutgoingFile",
    "Presence",
    "RawMail",
    "Run",
    "SavedReply",
    "StaffQuestion",
    "Submission",
    "Trial",
]
