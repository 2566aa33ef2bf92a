from triage.admin import approvals, auto_replies, left_out, mailboxes, outbox, teamwork, tokens

__all__ = ["approvals", "auto_replies", "left_out", "mailboxes", "outbox", "teamwork", "tokens"]
