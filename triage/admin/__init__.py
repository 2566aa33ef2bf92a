from triage.admin import auto_replies, tokens

__all__ = ["auto_replies", "tokens"]
