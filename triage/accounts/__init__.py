"""The people who work the inbox."""

from triage.accounts.members import FIRST_OWNER, create_first_owner, new_password

__all__ = ["FIRST_OWNER", "create_first_owner", "new_password"]
