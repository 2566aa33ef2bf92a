"""The one navigation of the inbox and the admin."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from triage.inbox import queues
from triage.roles import READ, SET_UP


@dataclass(frozen=True)
class Page:
    label: StrOrPromise
    icon: str
    url_name: str
    permission: str


@dataclass
class Link:
    label: StrOrPromise
    icon: str
    url: str
    current: bool = False
    count: str = ""


@dataclass(frozen=True)
class Group:
    title: StrOrPromise
    links: list[Link]

    @property
    def open(self) -> bool:
        return any(link.current for link in self.links)


def _admin(label: StrOrPromise, icon: str, model: str) -> Page:
    app, name = model.split(".")
    return Page(label, icon, f"admin:{app}_{name}_changelist", f"{app}.view_{name}")


PAGES: dict[StrOrPromise, tuple[Page, ...]] = {
    "": (
        Page(_("Ask"), "forum", "ask", READ),
        Page(_("Calendar"), "calendar_month", "admin:scheduling_meeting_week", "scheduling.view_meeting"),
        Page(_("Reports"), "bar_chart", "reports", READ),
    ),
    _("Knowledge"): (
        _admin(_("Products"), "sell", "knowledge.product"),
        _admin(_("Scheduled imports"), "sync", "knowledge.cataloguesource"),
        _admin(_("Documents"), "description", "knowledge.document"),
        _admin(_("Saved replies"), "quickreply", "triage.savedreply"),
    ),
    _("Learning"): (
        Page(
            _("Unanswered questions"),
            "help",
            "admin:knowledge_unansweredquestion_changelist",
            "knowledge.add_savedanswer",
        ),
        _admin(_("Saved answers"), "lightbulb", "knowledge.savedanswer"),
        _admin(_("Translations"), "translate", "knowledge.translation"),
        _admin(_("Product names"), "style", "knowledge.learntalias"),
        _admin(_("Corrections"), "school", "knowledge.correction"),
    ),
    _("Records"): (
        _admin(_("Approval queue"), "approval", "triage.approval"),
        _admin(_("Outbox"), "outbox", "triage.outgoing"),
        _admin(_("Meetings"), "event", "scheduling.meeting"),
        _admin(_("Audit trail"), "history", "triage.event"),
    ),
    _("Settings"): (
        Page(_("Getting started"), "checklist", "setup", SET_UP),
        _admin(_("Shop"), "storefront", "knowledge.shop"),
        _admin(_("Mailboxes"), "alternate_email", "triage.mailbox"),
        Page(_("Team"), "group", "team", SET_UP),
        _admin(_("Sorting rules"), "rule", "knowledge.rule"),
        _admin(_("Reply wording"), "edit_note", "knowledge.wording"),
        _admin(_("Automatic replies"), "bolt", "triage.autoreplyrule"),
        _admin(_("Meeting settings"), "schedule", "scheduling.calendar"),
        _admin(_("Connected calendars"), "event_repeat", "scheduling.externalcalendar"),
        _admin(_("API tokens"), "key", "triage.apitoken"),
    ),
}


def queue_links(user: User, *, current: str) -> list[Link]:
    if not user.has_perm(READ):
        return []
    counts = queues.counts(user)
    return [
        Link(queue.label, queue.icon, f"{reverse('inbox')}?queue={key}", key == current, counts.get(key, ""))
        for key, queue in queues.QUEUES.items()
    ]


def groups(user: User, *, path: str) -> list[Group]:
    """The pages that this user may open, with the one that `path` belongs to marked."""
    found = [Group(title, _links(user, pages)) for title, pages in PAGES.items()]
    above = [link for group in found for link in group.links if path.startswith(link.url)]
    if above:
        max(above, key=lambda link: len(link.url)).current = True
    return [group for group in found if group.links]


def _links(user: User, pages: tuple[Page, ...]) -> list[Link]:
    return [
        Link(page.label, page.icon, reverse(page.url_name))
        for page in pages
        if user.has_perm(page.permission)
    ]
