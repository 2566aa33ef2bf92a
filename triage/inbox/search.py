"""Full-text search of the mail, newest first."""

from django.contrib.postgres.search import SearchQuery
from django.db.models import F, Max, Q

from triage.models import Message

MOST_WORDS = 12
SHORTEST_PREFIX = 3
RECENT_MESSAGES = 2000


def matches(text: str, *, among: Q, before: int | None, limit: int) -> list[tuple[int, int]]:
    """The ids of matching messages and of their conversations.

    A common word fills the page from the recent messages, and Postgres then never runs the second
    half of the union. Only a rare word gets there, and for a rare word the index is quick.
    """
    if before is None:
        before = (Message.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    found = Message.objects.filter(among, search=_query(text), conversation__isnull=False)
    ids = found.values_list("pk", "conversation")
    edge = before - RECENT_MESSAGES
    recent = ids.filter(pk__lt=before, pk__gte=edge).order_by("-pk")[:limit]
    # "+ 0" hides the primary key's index, which would have Postgres read every row for a word in none.
    older = ids.alias(position=F("pk") + 0).filter(position__lt=edge).order_by("-position")[:limit]
    return sorted(recent.union(older, all=True)[:limit], reverse=True)


def _query(text: str) -> SearchQuery:
    terms = []
    for word in text.split()[:MOST_WORDS]:
        quoted = word.replace("\\", " ").replace("'", "''")
        terms.append(f"'{quoted}':*" if len(word) >= SHORTEST_PREFIX else f"'{quoted}'")
    return SearchQuery(" & ".join(terms), config="unaccented", search_type="raw")
