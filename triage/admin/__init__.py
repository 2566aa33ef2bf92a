from triage.admin import auto_replies, mailboxes, outbox, tokens

__all__ = ["auto_replies", "mailboxes", "outbox", "tokens"]
