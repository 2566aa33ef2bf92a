"""Turns the inbox's rows into the plain data that the agents start from."""

from typing import cast

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext_noop

from agents import scheduler
from agents.notices import notice
from agents.replies import letter
from agents.replies.quote import OPTIONS_SHOWN
from agents.state import BUILT_IN, Category, Decision, Findings, Mail, Reading, State, Turn, products_named
from config.queries import prepared
from triage import answering
from triage.models import Approval, Attachment, Message, Outgoing, Run

EARLIER_TURNS = 12
# A mail's questions come early; the limits keep checkpoints small.
TEXT_LIMIT = 20_000
TURN_LIMIT = 4_000


def starting_state(run: Run) -> State:
    if run.reopens:
        return reopening_state(run.reopens)
    if run.message:
        return State(mail=mail_of(run.message))
    assert run.proposal_id is not None
    mail, language, finding = scheduler.for_proposal(run.proposal_id)
    return State(mail=mail, reading=_proposal_reading(language), findings={"scheduler": finding})


def mail_of(message: Message) -> Mail:
    assert message.conversation is not None
    [(attachments, is_alone)] = _attachments_and_whether_alone(message.pk)
    mail = Mail(
        id=message.pk,
        correspondent=message.conversation.correspondent,
        sender_name=message.conversation.correspondent_name,
        subject=message.subject,
        text=message.text[:TEXT_LIMIT],
        date=_local_date(message),
        machine=message.machine or None,
        attachments=attachments,
        calendar=message.calendar,
        history=[] if is_alone else _history(message),
    )
    if message.corrected_categories:
        mail["categories"] = cast(list[Category], message.corrected_categories)
    return mail


@prepared
def _attachments_and_whether_alone(message_id: int) -> QuerySet[Message, tuple[list[str], bool]]:
    files = Attachment.objects.filter(message=message_id, inline=False).exclude(content_type="text/calendar")
    others = Message.objects.filter(conversation=OuterRef("conversation")).exclude(pk=message_id)
    names = ArraySubquery(files.order_by("pk").values("filename"))
    return Message.objects.filter(pk=message_id).values_list(names, ~Exists(others))


def _local_date(message: Message) -> str:
    """With the sender's own offset, which is what "my time" means."""
    return message.local_date().isoformat()


def _history(message: Message) -> list[Turn]:
    assert message.conversation is not None
    rest = [other for other in answering.outline(message.conversation) if other.pk != message.pk]
    others = list(
        message.conversation.messages.exclude(pk=message.pk)
        .defer("full_text", "html", "calendar", "search")
        .annotate(from_outbox=F("outgoing"))
        .order_by("-pk")[: 2 * EARLIER_TURNS]
    )
    open_ids = {earlier.pk for earlier in answering.unanswered(rest)}
    # By arrival, because a sender's clock can be wrong and our reply may still be in the outbox.
    turns = [
        (earlier.received_at, _turn(earlier, answered=earlier.pk not in open_ids))
        for earlier in others
        if not earlier.machine and not earlier.from_outbox and earlier.pk < message.pk
    ]
    replies = message.conversation.outgoing.exclude(state=Outgoing.State.CANCELLED).select_related("approval")
    turns += [(reply.created_at, _our_turn(reply)) for reply in replies.order_by("-pk")[:EARLIER_TURNS]]
    return [turn for _, turn in sorted(turns, key=lambda pair: pair[0])][-EARLIER_TURNS:]


def _turn(message: Message, *, answered: bool) -> Turn:
    text, date = message.text[:TURN_LIMIT], _local_date(message)
    return Turn(ours=message.ours, text=text, date=date, answered=answered, skus=[], offered=[])


def _our_turn(reply: Outgoing) -> Turn:
    findings: Findings = reply.approval.current_draft().findings if reply.approval else {}
    meeting = findings.get("scheduler")
    stock = findings.get("inventory")
    items, choices = (stock["items"], stock["choices"]) if stock and not stock.get("accepted") else ([], [])
    return Turn(
        ours=True,
        text=reply.body[:TURN_LIMIT],
        date=reply.created_at.isoformat(),
        answered=True,
        skus=[item["sku"] for item in products_named(findings)],
        quantities={item["sku"]: item["quantity"] for item in products_named(findings) if item["quantity"]},
        lines=[item["sku"] for item in items],
        options=[item["sku"] for item in choices[0]["options"][:OPTIONS_SHOWN]] if len(choices) == 1 else [],
        offered=meeting["slots"] if meeting and meeting["intent"] == "offer" else [],
        booked=meeting is not None and meeting["intent"] in ("book", "move"),
    )


def reopening_state(approval: Approval) -> State:
    """The state of an approved run as it was, with a request to bring its facts up to date."""
    run, draft = approval.run, approval.current_draft()
    mail = mail_of(run.message) if run.message else starting_state(run)["mail"]
    state = State(mail=mail, reading=run.reading, findings=draft.findings)
    state["draft"] = letter.compose(state).as_draft() | {"body": draft.body, "author": draft.author}
    state["decision"] = Decision(verdict="revise", version=draft.version, body=draft.text)
    return state


def _proposal_reading(language: str) -> Reading:
    return Reading(
        language=language,
        categories=["meeting"],
        action="respond",
        urgent=False,
        confident=True,
        reason=notice(gettext_noop("An outside program proposed this through the MCP server.")),
        sentences=[],
        questions=[],
        order_number=None,
        assignee=None,
        reader=BUILT_IN,
    )
