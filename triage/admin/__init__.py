from triage.admin import tokens

__all__ = ["tokens"]
