"""Makes the rows agree with where a run stands, and only then prunes a finished run's checkpoints."""

from datetime import datetime
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from agents import lessons
from agents.checkpoints import Standing, Threads
from agents.edits import carry_edits
from agents.gaps import gaps_in
from agents.state import Reading, State, products_named
from config.queries import prepared
from config.saving import save
from knowledge.wording import Phrases
from scheduling import changes
from triage import answering, approvals, auto_replies, outbox, queues, status
from triage.mail.compose import reply_subject
from triage.models import Approval, Conversation, Draft, Event, Message, Outgoing, Run


def reconcile(run: Run, standing: Standing, threads: Threads) -> None:
    state = standing.state
    with status.changing(run.conversation_id) as conversation:
        [(finished_at, approval_id, has_a_past)] = _as_stored(run.pk)
        approval = Approval.objects.get(pk=approval_id) if approval_id else None
        first_time = approval is None
        if first_time and finished_at:  # a person corrected the category meanwhile
            _release(state)
            _finish(run, None)
        else:
            run.reading, run.steps = state["reading"], state["steps"]
            if first_time and not run.reopens_id:
                _describe(conversation, run, state["reading"])
            if standing.interrupt_id:
                _pause(conversation, run, approval, standing, has_a_past=has_a_past)
            else:
                _end(conversation, run, approval, state)
        save(run, "reading", "steps", "finished_at", "error")
    if run.finished_at:
        threads.delete(run.thread)


def set_aside(run: Run, why: str, threads: Threads) -> None:
    with status.changing(run.conversation_id):
        if Run.objects.filter(pk=run.pk, finished_at__isnull=False).exists():
            return
        if approval := Approval.objects.filter(run=run).first():
            approval.state, approval.error = Approval.State.SUPERSEDED, why
            approval.save(update_fields=["state", "error"])
        if change := approval.current_draft().change_id if approval else run.proposal_id:
            changes.release(change)
            changes.note_confirmation(change, failed=True)  # if it got as far as booking
        _finish(run, Message.Status.FAILED, why)
        run.save(update_fields=["finished_at", "error"])
    threads.delete(run.thread)


@prepared
def _as_stored(run_id: int) -> QuerySet[Run, tuple[datetime | None, int | None, bool]]:
    """The last column: whether the shop has drafted or written anything in the conversation."""
    ours = Approval.objects.all(), Outgoing.objects.all(), Message.objects.filter(ours=True)
    drafted, queued, sent = (Exists(rows.filter(conversation=OuterRef("conversation"))) for rows in ours)
    return Run.objects.filter(pk=run_id).values_list("finished_at", "approval", drafted | queued | sent)


def _describe(conversation: Conversation, run: Run, reading: Reading) -> None:
    # A thank-you or an out-of-office does not change what a conversation is about.
    corrected = run.message is not None and run.message.corrected_categories
    if reading["action"] == "respond" or corrected or not conversation.categories:
        conversation.categories = list(reading["categories"])
        conversation.urgent = reading["urgent"]
    if reading["assignee"] and not conversation.assignee_id:
        conversation.assignee = User.objects.filter(pk=reading["assignee"], is_active=True).first()
    if reading["urgent"] and run.message_id:
        queues.enqueue("triage.alerts.alert_urgent", run.message_id, queue=queues.APPROVALS)


def _pause(
    conversation: Conversation,
    run: Run,
    approval: Approval | None,
    standing: Standing,
    *,
    has_a_past: bool,
) -> None:
    state, written = standing.state, standing.state["draft"]
    text = written.get("edited", written["body"])
    meeting = state.get("findings", {}).get("scheduler")
    change = meeting and meeting["change_id"]
    to = run.message.reply_to if run.message else conversation.correspondent
    if approval:
        before: Draft | None = approval.current_draft()
        _return_to_queue(conversation, approval, change)
    elif refusal := outbox.refusal(to, run.message):
        _release(state)
        _finish(run, Message.Status.NEEDS_PERSON, refusal)
        return
    elif has_a_past and _answered_meanwhile(conversation, run):
        _release(state)
        _finish(run, Message.Status.SUPERSEDED)
        return
    else:
        before = _withdraw_earlier_draft(conversation, run, change) if has_a_past else None
        if before and before.edited and not run.reopens_id:
            phrases = Phrases(state["reading"]["language"])
            text = carry_edits(base=before.body, edited=before.text, fresh=text, phrases=phrases)
        approval = Approval(conversation=conversation, run=run)

    approval.state, approval.version = Approval.State.OPEN, approval.version + 1
    approval.needs_person = bool(gaps_in(text)) or any(n["needs_person"] for n in written["notices"])
    save(approval, "state", "version", "needs_person")
    draft = Draft(
        approval=approval,
        version=approval.version,
        interrupt_id=standing.interrupt_id or "",
        to=to,
        cc=before.cc if before else [],
        subject=_subject(run, state),
        body=written["body"],
        text=text,
        edited_by=before.edited_by if before and text != written["body"] else None,
        author=written["author"],
        findings=state.get("findings", {}),
        facts=written["facts"],
        notices=written["notices"],
        changes=state.get("changes", []),
        skus=[item["sku"] for item in products_named(state.get("findings", {}))],
    )
    save(draft)
    _mark(run, Message.Status.NEEDS_PERSON if approval.needs_person else Message.Status.AWAITING_APPROVAL)
    if before is None and auto_replies.qualifies(approval) and _is_first_run(run):
        approvals.approve(approval, version=approval.version, user=None, automatic=True)


def _return_to_queue(conversation: Conversation, approval: Approval, new_change: int | None) -> None:
    if old_change := approval.current_draft().change_id:
        (changes.withdraw_approval if old_change == new_change else changes.release)(old_change)
    if approval.verdict == "approve":
        conversation.events.create(kind=Event.Kind.RETURNED)
    approvals.reopen(approval, only_from=Approval.State.CLAIMED)


def _answered_meanwhile(conversation: Conversation, run: Run) -> bool:
    """A colleague's own reply came in before the agents got to this mail."""
    message = run.message
    if message is None or not answering.answered_by_a_person(conversation, message):
        return False
    return _is_first_run(run)  # on a later one, a person has asked for a draft all the same


def _is_first_run(run: Run) -> bool:
    return not Run.objects.filter(message=run.message_id, pk__lt=run.pk).exists()


def _withdraw_earlier_draft(conversation: Conversation, run: Run, keep_change: int | None) -> Draft | None:
    withdrawn = approvals.supersede(conversation, keep_change=keep_change) or _earlier_approval(run)
    return withdrawn.current_draft() if withdrawn else None


def _earlier_approval(run: Run) -> Approval | None:
    """Of an earlier run on the same mail, whose draft may hold a person's edits."""
    if run.reopens or run.message_id is None:
        return run.reopens
    return Approval.objects.filter(run__message=run.message_id).order_by("pk").last()


def _end(conversation: Conversation, run: Run, approval: Approval | None, state: State) -> None:
    if state["outcome"] == "filed":
        _finish(run, Message.Status.FILED)
    elif approval is None:
        # A draft that is waiting knows nothing of this mail, so it must not be approved unread.
        conversation.approvals.filter(state=Approval.State.OPEN).update(needs_person=True)
        _finish(run, Message.Status.NEEDS_PERSON)
    elif state["outcome"] == "rejected":
        _release(state)
        Approval.objects.filter(pk=approval.pk).update(state=Approval.State.REJECTED)
        _finish(run, Message.Status.REJECTED)
    else:
        _send(conversation, run, approval, state)
        Approval.objects.filter(pk=approval.pk).update(state=Approval.State.APPROVED)
        _finish(run, Message.Status.SENT)


def _send(conversation: Conversation, run: Run, approval: Approval, state: State) -> None:
    draft, approved = approval.current_draft(), state["decision"]["body"]
    meeting = state.get("findings", {}).get("scheduler")
    outgoing = outbox.queue(
        conversation,
        to=[draft.to],
        cc=draft.cc,
        subject=draft.subject,
        body=approved,
        parent=run.message,
        approval=approval,
        invitation=meeting["invitation"] if meeting else None,
        author=approval.decided_by,
        automatic=approval.automatic,
    )
    queues.send(outgoing.pk)
    if draft.edited and run.message_id:
        learn = partial(
            lessons.learn_from_approval,
            findings=draft.findings,
            language=run.reading["language"],
            drafted=draft.body,
            approved=approved,
            message_id=run.message_id,
        )
        transaction.on_commit(lambda: learn(), robust=True)


def _finish(run: Run, outcome: Message.Status | None, error: str = "") -> None:
    run.finished_at, run.error = timezone.now(), error
    if outcome:
        _mark(run, outcome, error)


def _mark(run: Run, outcome: Message.Status, error: str = "") -> None:
    if message := run.message:
        message.status, message.error = outcome, error
        save(message, "status", "error")


def _release(state: State) -> None:
    meeting = state.get("findings", {}).get("scheduler")
    if meeting and meeting["change_id"]:
        changes.release(meeting["change_id"])


def _subject(run: Run, state: State) -> str:
    subject = state["mail"]["subject"].strip() or Phrases(state["reading"]["language"])("letter.no_subject")
    return reply_subject(subject) if run.message else subject
