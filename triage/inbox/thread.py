"""Everything that happened in a conversation, in order."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Left, Length
from django.db.models.lookups import GreaterThan

from triage.models import Attachment, Conversation, Event, Message, Outgoing, OutgoingFile, Run

TEXT_SHOWN = 20_000
EARLIER_SHOWN = 8


@dataclass(frozen=True)
class Entry:
    kind: Literal["message", "outgoing", "event"]
    when: datetime
    item: Message | Outgoing | Event
    folded: bool = False


def messages_to_show() -> QuerySet[Message]:
    """Messages without their large columns: the original is fetched only when someone unfolds it."""
    runs = Run.objects.filter(message=OuterRef("pk")).order_by("-created_at")
    files = Attachment.objects.filter(inline=False).defer("content").order_by("pk")
    return (
        Message.objects.defer("text", "full_text", "html", "calendar", "search")
        .annotate(
            shown_text=Left("text", TEXT_SHOWN),
            has_more=~Q(html="") | Q(GreaterThan(Length("full_text"), Length(Left("text", TEXT_SHOWN)) + 2)),
            has_remote_images=Q(html__iregex=r"<img[^>]+src\s*=\s*.?(https?:)?//"),
            was_run=Exists(runs),
            reading=Subquery(runs.values("reading")[:1]),
            steps=Subquery(runs.values("steps")[:1]),
        )
        .prefetch_related(Prefetch("attachments", files))
    )


def entries(conversation: Conversation, *, on_card: int | None) -> list[Entry]:
    """`on_card` is the message that the approval card shows, which is therefore left out."""
    messages = list(messages_to_show().filter(conversation=conversation).order_by("date", "pk"))
    unfolded = {message.pk for message in messages[-2:]}
    unfolded |= {message.pk for message in messages if message.status == Message.Status.FAILED}
    # Once it is sent, outgoing mail is a message like any other.
    unsettled = (
        conversation.outgoing.filter(Q(sent_message=None) | Q(state__in=Outgoing.TROUBLED))
        .defer("handed_over")
        .select_related("author")
        .prefetch_related(Prefetch("files", OutgoingFile.objects.defer("content")))
    )
    found = [
        Entry("message", min(message.date, message.received_at), message, message.pk not in unfolded)
        for message in messages
        if message.pk != on_card
    ]
    found += [
        Entry("event", event.created_at, event) for event in conversation.events.select_related("actor")
    ]
    found += [
        Entry("outgoing", mail.created_at, mail, mail.state == Outgoing.State.CANCELLED) for mail in unsettled
    ]
    return sorted(found, key=lambda entry: entry.when)


def earlier(conversation: Conversation) -> list[Conversation]:
    """The same customer's other conversations, newest first."""
    if not conversation.correspondent:
        return []
    theirs = Conversation.objects.filter(correspondent=conversation.correspondent).exclude(pk=conversation.pk)
    return list(theirs.order_by("-last_message_at")[:EARLIER_SHOWN])


def order_number(conversation: Conversation) -> str:
    numbers = conversation.runs.order_by("-created_at").values_list("reading__order_number", flat=True)
    return next((str(number) for number in numbers if number), "")


def last_from_customer(conversation: Conversation) -> Message | None:
    return conversation.messages.filter(ours=False).only("conversation").order_by("date", "pk").last()
