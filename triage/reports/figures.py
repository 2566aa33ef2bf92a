"""The figures behind each chart, for the mail received since a given time."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from babel.dates import format_timedelta
from django.db.models import Exists, F, Min, OuterRef, Q
from django.utils.translation import get_language, ngettext, pgettext, to_locale
from django.utils.translation import gettext as _

from knowledge.categories import LABELS
from triage.models import Approval, Conversation, Draft, Event, Message, Run

TOP_PRODUCTS = 10


@dataclass(frozen=True)
class Chart:
    title: str
    headline: str
    caption: str
    rows: list[tuple[str, int]]

    @property
    def highest(self) -> int:
        return max((count for _label, count in self.rows), default=0)


def charts(since: datetime) -> list[Chart]:
    return [categories(since), first_replies(since), decisions(since), out_of_stock(since)]


def categories(since: datetime) -> Chart:
    latest_runs = (
        Run.objects.filter(message__received_at__gte=since).order_by("message", "-pk").distinct("message")
    )
    readings = [names for names in latest_runs.values_list("reading__categories", flat=True) if names]
    counts = Counter(name for names in readings for name in names)
    rows = [(str(LABELS[name]), count) for name, count in counts.most_common()]
    return Chart(
        _("Mail by category"), str(len(readings)), _("mails read; one can have several categories"), rows
    )


def first_replies(since: datetime) -> Chart:
    asked = Q(messages__ours=False) & ~Q(messages__status=Message.Status.HISTORY)
    answered = Conversation.objects.filter(last_message_at__gte=since).annotate(
        asked=Min("messages__date", filter=asked),
        replied=Min("messages__date", filter=Q(messages__ours=True)),
    )
    pairs = answered.filter(asked__gte=since, replied__gte=F("asked")).values_list("asked", "replied")
    waits = [replied - asked for asked, replied in pairs]
    bands = {
        _("Under 15 minutes"): timedelta(minutes=15),
        _("15 minutes to 1 hour"): timedelta(hours=1),
        _("1 to 4 hours"): timedelta(hours=4),
        _("4 to 24 hours"): timedelta(hours=24),
        _("Over a day"): timedelta.max,
    }
    counts = Counter(next(label for label, limit in bands.items() if wait < limit) for wait in waits)
    typical = ""
    if waits:
        seconds = round(median(wait.total_seconds() for wait in waits))
        typical = format_timedelta(seconds, threshold=2, locale=to_locale(get_language() or "en"))
    return Chart(_("Time to first reply"), typical, _("median"), [(label, counts[label]) for label in bands])


def decisions(since: datetime) -> Chart:
    by_people = Approval.objects.filter(decided_at__gte=since, automatic=False)
    approved = by_people.filter(state=Approval.State.APPROVED)
    as_written = Draft.objects.filter(approval=OuterRef("pk"), version=OuterRef("version"), text=F("body"))
    revised = Event.objects.filter(
        conversation=OuterRef("conversation"),
        kind=Event.Kind.REVISED,
        created_at__range=(OuterRef("created_at"), OuterRef("decided_at")),
    )
    unchanged = approved.filter(Exists(as_written), ~Exists(revised)).count()
    rows = [
        (_("Approved unchanged"), unchanged),
        (_("Approved after a change"), approved.count() - unchanged),
        (pgettext("drafts", "Rejected"), by_people.filter(state=Approval.State.REJECTED).count()),
    ]
    total = sum(count for _label, count in rows)
    share = f"{unchanged / total:.0%}" if total else ""
    return Chart(_("Drafts approved unchanged"), share, _("of the drafts that people decided"), rows)


def out_of_stock(since: datetime) -> Chart:
    quotes = Draft.objects.filter(created_at__gte=since, findings__inventory__items__contains=[{"stock": 0}])
    requests = {
        (conversation, f"{item['name']} ({item['sku']})")
        for conversation, items in quotes.values_list("approval__conversation", "findings__inventory__items")
        for item in items
        if item["stock"] == 0
    }
    counts = Counter(sorted(product for _conversation, product in requests))
    caption = ngettext(
        "request for a product with no stock", "requests for products with no stock", len(requests)
    )
    return Chart(
        _("Most asked while out of stock"), str(len(requests)), caption, counts.most_common(TOP_PRODUCTS)
    )
