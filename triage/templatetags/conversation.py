"""Tags and filters for the thread and the approval card."""

import hashlib
import re

from django import template
from django.utils.translation import gettext as _

from triage.inbox import card
from triage.inbox.thread import Entry
from triage.models import Conversation, Event
from triage.templatetags.interface import category_label, moment

register = template.Library()
register.filter("money", card.money)

Status = Conversation.Status
TONES = {Status.TO_APPROVE: "info", Status.NEEDS_PERSON: "warning", Status.FAILED: "error"}


@register.filter
def tone(status: Status) -> str:
    return TONES.get(status, "")


@register.filter
def paragraphs(text: str) -> list[str]:
    return re.split(r"\n{2,}", text)


@register.filter
def event_detail(event: Event) -> str:
    if event.kind == Event.Kind.SNOOZED:
        return moment(event.detail)
    if event.kind == Event.Kind.RECATEGORISED:
        return ", ".join(map(category_label, event.detail.split(", ")))
    if event.kind == Event.Kind.ASSIGNED:
        return event.detail or _("Nobody")
    return _("automatically") if event.kind == Event.Kind.APPROVED and event.detail else event.detail


@register.filter
def diff_lines(diff: str) -> list[tuple[str, str]]:
    return [(line[:1], "…" if line.startswith("@@") else line[1:]) for line in diff.splitlines()[1:]]


@register.filter
def entry_states(entries: list[Entry]) -> list[list[object]]:
    return [
        [getattr(entry.item, name, None) for name in ("pk", "status", "state", "error")] for entry in entries
    ]


@register.simple_tag
def stamp(*parts: object) -> str:
    """Changes when any of `parts` does, which tells live.js to replace a region."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
