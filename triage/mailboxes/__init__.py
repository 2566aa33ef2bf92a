"""The shop's mail accounts: reaching their servers, fetching from them and sending through them."""

from triage.mailboxes.state import caught_up, own_addresses, problems

__all__ = ["caught_up", "own_addresses", "problems"]
