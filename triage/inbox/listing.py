"""One page of the conversation list, and the way through it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left

from agents.state import Notice
from triage.inbox import drafts, search
from triage.inbox.queues import Queue
from triage.models import Approval, Conversation, Draft, Message, Run

PAGE_SIZE = 50
NOBODY = "nobody"


@dataclass(frozen=True)
class Selection:
    """What the list shows. A search looks in every queue."""

    queue: Queue
    q: str = ""
    category: str = ""
    assignee: str = ""
    urgent: bool = False
    after: str = ""

    @property
    def filtered(self) -> bool:
        return bool(self.category or self.assignee or self.urgent)

    @property
    def first_page(self) -> str:
        given = {"queue": self.queue.key, "q": self.q, "category": self.category, "assignee": self.assignee}
        return urlencode({name: value for name, value in (given | {"urgent": self.urgent}).items() if value})

    @property
    def query(self) -> str:
        return f"{self.first_page}&{urlencode({'after': self.after})}" if self.after else self.first_page


@dataclass(frozen=True)
class Row:
    conversation: Conversation
    snippet: str
    filed_because: Notice | None
    shown_draft: drafts.Shown | None


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    next_cursor: str


def page(selection: Selection, user: User) -> Page:
    ids, cursor = _searched(selection) if selection.q else _queued(selection, user)
    return Page(_rows(ids), cursor)


def following(selection: Selection, user: User, conversation: Conversation) -> Conversation | None:
    """What to show once this one is dealt with: the next, or else the first that is left."""
    if selection.q:
        return conversation
    order = selection.queue.order
    others = selection.queue.conversations(user).filter(_filters(selection)).exclude(pk=conversation.pk)
    return _after(others, order, _cursor(conversation, order)).first() or others.first()


def _queued(selection: Selection, user: User) -> tuple[list[int], str]:
    order = selection.queue.order
    queued = selection.queue.conversations(user).filter(_filters(selection))
    found = list(_after(queued, order, selection.after)[: PAGE_SIZE + 1])
    cursor = _cursor(found[PAGE_SIZE - 1], order) if len(found) > PAGE_SIZE else ""
    return [conversation.pk for conversation in found[:PAGE_SIZE]], cursor


def _searched(selection: Selection) -> tuple[list[int], str]:
    before = int(selection.after) if selection.after.isdecimal() else None
    among = _filters(selection, through="conversation__")
    found = search.matches(selection.q, among=among, before=before, limit=PAGE_SIZE + 1)
    cursor = str(found[PAGE_SIZE - 1][0]) if len(found) > PAGE_SIZE else ""
    return list(dict.fromkeys(conversation for _message, conversation in found[:PAGE_SIZE])), cursor


def _filters(selection: Selection, through: str = "") -> Q:
    wanted: dict[str, Any] = {}
    if selection.category:
        wanted["categories__contains"] = [selection.category]
    if selection.assignee:
        wanted["assignee"] = None if selection.assignee == NOBODY else int(selection.assignee)
    if selection.urgent:
        wanted["urgent"] = True
    return Q(**{through + lookup: value for lookup, value in wanted.items()})


def _cursor(conversation: Conversation, order: tuple[str, ...]) -> str:
    return "~".join(str(getattr(conversation, key.lstrip("-"))) for key in order)


def _after(found: QuerySet[Conversation], order: tuple[str, ...], cursor: str) -> QuerySet[Conversation]:
    """The rows past a cursor. One that cannot be read leads to the first page."""
    try:
        beyond = Q()
        for key, value in reversed(list(zip(order, cursor.split("~"), strict=True))):
            name, past = key.lstrip("-"), "lt" if key.startswith("-") else "gt"
            # The "or equal" bound comes first so that the index can seek to it.
            strictly = Q(**{f"{name}__{past}": value})
            beyond = Q(**{f"{name}__{past}e": value}) & (strictly | beyond) if beyond else strictly
        return found.filter(beyond)
    except (ValueError, ValidationError):
        return found


def _rows(ids: list[int]) -> list[Row]:
    newest = Message.objects.filter(conversation=OuterRef("pk")).order_by("-date", "-pk")
    last_run = Run.objects.filter(conversation=OuterRef("pk")).order_by("-created_at")
    found = (
        Conversation.objects.filter(pk__in=ids)
        .select_related("assignee")
        .annotate(
            snippet=Subquery(newest.values(start=Left("text", 160))[:1]),
            reason=Subquery(last_run.values("reading__reason")[:1]),
        )
    )
    ready = Draft.objects.filter(
        approval__conversation__in=ids,
        approval__state=Approval.State.OPEN,
        approval__needs_person=False,
        version=F("approval__version"),
    ).only("approval", "version", "text", "cc")
    shown = {
        draft.owner: drafts.Shown.of(draft) for draft in ready.annotate(owner=F("approval__conversation"))
    }
    rows = {
        row.pk: Row(
            row,
            row.snippet or "",
            row.reason if row.status == Conversation.Status.FILED else None,
            shown.get(row.pk),
        )
        for row in found
    }
    return [rows[pk] for pk in ids if pk in rows]
