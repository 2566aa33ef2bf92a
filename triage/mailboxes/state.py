"""What the rest of the inbox needs to know about the mailboxes. Nothing here touches the network."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from config.queries import prepared
from knowledge.models import Shop
from triage.models import Mailbox, Outgoing

# A restart or one dropped connection mends itself sooner, and needs no banner.
PATIENCE = timedelta(minutes=1)


def own_addresses() -> set[str]:
    addresses = {Shop.current().address.lower()} - {""}
    return addresses.union(*(mailbox.addresses for mailbox in _addressed_mailboxes()))


@prepared
def _addressed_mailboxes() -> QuerySet[Mailbox]:
    return Mailbox.objects.only("address", "aliases")


def caught_up(mailbox_id: int | None) -> bool:
    """Whether Inbox and Sent were read just now, so that a colleague's answer would be known."""
    return mailbox_id is None or not _behind(mailbox_id, timezone.now())


@prepared
def _behind(mailbox_id: int, now: datetime) -> QuerySet[Mailbox, int]:
    fetched = Mailbox.objects.filter(pk=mailbox_id, fetching=True).exclude(imap_host="")
    return fetched.exclude(caught_up_until__gt=now).values_list("pk", flat=True)


def problem_with(mailbox: Mailbox) -> str:
    values = {"address": mailbox.address, "cause": mailbox.fetch_error.rstrip(".") + "."}
    if mailbox.needs_connecting:
        return _("%(address)s is not connected, so no mail is fetched or sent there.") % values
    if not mailbox.receives:
        return ""
    if mailbox.fetch_error:
        text = _(
            "%(address)s cannot be read. %(cause)s Its drafts and replies wait, in case a colleague has "
            "answered there; to let them go, switch off “Fetch mail” for this mailbox."
        )
        return text % values
    if (mailbox.fetched_at or mailbox.changed_at) < timezone.now() - PATIENCE:
        text = _(
            "%(address)s is not up to date, so its drafts and replies wait. "
            "It is still catching up, or the fetcher is not running."
        )
        return text % values
    return ""


def problems() -> list[str]:
    """Why mail is not moving, in sentences for a banner."""
    found = [problem for mailbox in Mailbox.objects.all() if (problem := problem_with(mailbox))]
    delayed = Outgoing.objects.filter(
        state=Outgoing.State.QUEUED, attempts__gt=0, released_at__lt=timezone.now() - PATIENCE
    )
    if cause := delayed.exclude(error="").values_list("error", flat=True).first():
        found.append(_("Outgoing mail is delayed, and will be tried again. %(cause)s") % {"cause": cause})
    return found
