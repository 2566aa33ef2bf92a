"""Decides which drafts may go out without a person. See docs/automatic-replies.md."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.gaps import gaps_in
from agents.state import BUILT_IN, InventoryFinding, Reading, products_named
from config.kept import kept
from config.models import Installation
from knowledge.models import CatalogueSource
from triage.models import Approval, AutoReplyRule, Draft, Message, Outgoing
from triage.models.auto_replies import CATEGORIES

# Stricter than the age at which a draft is flagged as stale, because nobody reads these.
FRESH_FIGURES = timedelta(days=7)
FRESH_MAIL = timedelta(days=3)
CAP_PERIOD = timedelta(hours=24)
DRAFTS_COUNTED = 500


@dataclass(frozen=True)
class TrackRecord:
    """What people did with the drafts that a rule would have sent."""

    unchanged: int
    changed: int
    rejected: int

    @property
    def total(self) -> int:
        return self.unchanged + self.changed + self.rejected


def create_rules(**_signal: object) -> None:
    """After each migration, so that the admin lists every category, switched off."""
    AutoReplyRule.objects.bulk_create(
        [AutoReplyRule(category=name) for name in CATEGORIES], ignore_conflicts=True
    )


@transaction.atomic(savepoint=False)
def qualifies(approval: Approval) -> bool:
    """Approve in the same transaction: its lock keeps two workers from passing the cap together."""
    reading, message = approval.run.reading, approval.run.message
    caps = _locked_caps() if _any_enabled() else {}
    if message is None or not reading["categories"] or not set(reading["categories"]) <= set(caps):
        return False
    draft = approval.current_draft()
    return (
        approval.state == Approval.State.OPEN
        and not approval.needs_person
        and draft.version == 1
        and not draft.edited
        and _is_routine(draft, reading, message)
        and message.date > timezone.now() - FRESH_MAIL
        # The installation that made the backup may have answered it.
        and not Installation.objects.filter(restored_at__gt=message.date).exists()
        and not ("inventory" in draft.findings and _catalogue_import_fails())
        and not _diverted_for_the_first_time(message)
        and _sent_lately(draft.to) < min(caps[category] for category in reading["categories"])
    )


@kept(AutoReplyRule)
def _any_enabled() -> bool:
    return AutoReplyRule.objects.filter(enabled=True).exists()


def _locked_caps() -> dict[str, int]:
    enabled = AutoReplyRule.objects.select_for_update().filter(enabled=True)
    return dict(enabled.values_list("category", "daily_cap"))


def track_record(category: str) -> TrackRecord:
    first_drafts = Draft.objects.filter(
        version=1,
        author=BUILT_IN,
        notices=[],
        approval__automatic=False,
        approval__state__in=(Approval.State.APPROVED, Approval.State.REJECTED),
        approval__run__reading__categories__contains=[category],
    ).select_related("approval__run__message")
    heavy = [f"approval__run__message__{field}" for field in ("text", "full_text", "html", "search")]
    outcomes = Counter(
        _outcome(draft)
        for draft in first_drafts.defer(*heavy).order_by("-pk")[:DRAFTS_COUNTED]
        if (run := draft.approval.run).message and _is_routine(draft, run.reading, run.message)
    )
    return TrackRecord(outcomes["unchanged"], outcomes["changed"], outcomes["rejected"])


def _outcome(draft: Draft) -> str:
    if draft.approval.state == Approval.State.REJECTED:
        return "rejected"
    return "changed" if draft.edited or draft.approval.version > 1 else "unchanged"


def _is_routine(draft: Draft, reading: Reading, message: Message) -> bool:
    """Read and composed by code alone, from confident findings, with nothing to remark on."""
    return (
        draft.author == reading["reader"] == BUILT_IN
        and reading["confident"]
        and not reading["urgent"]
        and set(reading["categories"]) <= set(CATEGORIES)
        and not message.machine
        and not draft.notices
        and not gaps_in(draft.body)
        and bool(draft.findings)
        and "scheduler" not in draft.findings
        and all(finding["confident"] for finding in draft.findings.values())
        and ("inventory" not in draft.findings or _is_current(draft.findings["inventory"], draft.created_at))
    )


def _is_current(finding: InventoryFinding, when: datetime) -> bool:
    # "We do not sell that" has no row behind it, and may only mean that the words were not recognised.
    if finding["not_carried"]:
        return False
    items = products_named({"inventory": finding})
    return all(datetime.fromisoformat(item["as_of"]) > when - FRESH_FIGURES for item in items)


def _catalogue_import_fails() -> bool:
    return CatalogueSource.objects.filter(enabled=True).exclude(problem="").exists()


def _diverted_for_the_first_time(message: Message) -> bool:
    """Anyone can set Reply-To to a stranger's address, so a person must have used it once."""
    if message.reply_to.lower() == message.from_address.lower():
        return False
    return not Outgoing.objects.filter(
        automatic=False,
        state=Outgoing.State.SENT,
        to__contains=[message.reply_to],
        parent__from_address__iexact=message.from_address,
    ).exists()


def _sent_lately(address: str) -> int:
    """Counts approvals, not the outbox: a reply in its undo delay has no row there yet."""
    local, _at, domain = address.rpartition("@")
    mailbox = local.partition("+")[0]
    same_mailbox = Q(drafts__to__iexact=f"{mailbox}@{domain}") | Q(
        drafts__to__istartswith=f"{mailbox}+", drafts__to__iendswith=f"@{domain}"
    )
    recent = Approval.objects.filter(automatic=True, decided_at__gt=timezone.now() - CAP_PERIOD)
    return recent.exclude(state=Approval.State.SUPERSEDED).filter(same_mailbox).distinct().count()
