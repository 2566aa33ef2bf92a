"""The categories of mail, and what is done about each."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from agents.state import Action

RESPOND = ("product", "policy", "meeting", "order", "complaint")
NOTIFY = ("business", "other")

LABELS = {
    "product": _("Product"),
    "policy": _("Policy"),
    "meeting": _("Meeting"),
    "order": _("Order"),
    "complaint": _("Complaint"),
    "business": _("Business"),
    "other": _("Other"),
    "thanks": _("Thanks"),
    "newsletter": _("Newsletter"),
    "spam": _("Spam"),
    "automated": _("Automated"),
}


def action_for(categories: Iterable[str]) -> Action:
    given = set(categories)
    if given.intersection(RESPOND):
        return "respond"
    return "notify" if given.intersection(NOTIFY) or not given else "ignore"
