"""What is done about each category of mail."""

from collections.abc import Iterable

from agents.state import Action

RESPOND = ("product", "policy", "meeting", "order", "complaint")
NOTIFY = ("business", "other")


def action_for(categories: Iterable[str]) -> Action:
    given = set(categories)
    if given.intersection(RESPOND):
        return "respond"
    return "notify" if given.intersection(NOTIFY) or not given else "ignore"
