"""The agents' steps, which are stored in English, in the reader's language."""

import re

from django import template
from django.utils.translation import gettext, gettext_noop, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from agents.state import Step
from config.stored_text import Template, translated
from knowledge.categories import LABELS

register = template.Library()

NAMES = {
    "classifier": _("classifier"),
    "supervisor": _("supervisor"),
    "researcher": _("researcher"),
    "inventory": _("inventory"),
    "scheduler": _("scheduler"),
    "drafter": _("drafter"),
    "reviewer": _("reviewer"),
    "rules": _("rules"),
    "encoder": _("encoder"),
    "chat model": _("chat model"),
    "route": _("route"),
    "search": _("search documents"),
    "search documents": _("search documents"),
    "read document": _("read document"),
    "choose passage": _("choose passage"),
    "web search": _("web search"),
    "find products": _("find products"),
    "price and stock": _("price and stock"),
    "change the quote": _("change the quote"),
    "price": _("price"),
    "stock": _("stock"),
    "stock value": _("stock value"),
    "sold out": _("sold out"),
    "calculator": _("calculator"),
    "read_request": _("read the request"),
    "find_free_slots": _("find free times"),
    "list_meetings": _("list meetings"),
    "propose_meeting": _("hold the time"),
    "release_hold": _("release the time"),
    "book_meeting": _("book the meeting"),
    "reschedule_meeting": _("move the meeting"),
    "cancel_meeting": _("cancel the meeting"),
    "record_response": _("record the attendee's answer"),
    "compose": _("compose"),
    "check against the findings": _("check against the findings"),
    "check against the tools' results": _("check against the findings"),
}
RESULTS = {
    **LABELS,
    **{name: NAMES[name] for name in ("researcher", "inventory", "scheduler", "drafter")},
    "filed": _("filed, with no reply"),
    "notified": _("left for a person"),
    "none": _("nothing found"),
    "not carried": _("not in the catalogue"),
    "removed": _("taken out of the quote"),
    "unchanged": _("nothing has changed"),
    "the documents don't say": _("the documents don't say"),
    "no passage": _("no passage"),
    "no definite time": _("no definite time"),
    "book": _("book the meeting"),
    "move": _("move the meeting"),
    "cancel": _("cancel the meeting"),
    "proposed": _("held until it is approved"),
    "booked": _("Booked"),
    "cancelled": pgettext_lazy("meeting", "Cancelled"),
    "composed by code from the findings": _("composed by code from the findings"),
    "supported": _("supported by the findings"),
}
RESULTS_WITH_FIGURES = [
    Template(gettext_noop("stock %(count)s")),
    Template(gettext_noop("%(count)s changed")),
    Template(gettext_noop("%(count)s words")),
    Template(gettext_noop("%(count)s booked")),
    Template(gettext_noop("%(count)s free from %(first)s to %(last)s")),
]
# The last is the space in "book 2027-03-09 15:00".
SEPARATOR = re.compile(r"([;,:] | → | (?=\d{4}-\d\d-\d\d \d\d:))")


@register.filter
def step_name(name: str) -> str:
    return str(NAMES.get(name, name))


@register.filter
def step_result(step: Step) -> str:
    """Piece by piece, so that the shop's and the customer's own words stay as they are."""
    if step["failed"]:
        return translated(step["result"])
    return "".join(map(_piece, SEPARATOR.split(step["result"])))


def _piece(text: str) -> str:
    for result in RESULTS_WITH_FIGURES:
        match = result.pattern.fullmatch(text)
        if match and not any(map(str.isalpha, "".join(match.groups()))):
            return gettext(result.english) % match.groupdict()
    return str(RESULTS.get(text, text))
