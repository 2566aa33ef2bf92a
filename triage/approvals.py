"""What people do with a draft. The admin, the inbox, the API and the command line all call these.

Deciding only records the decision. Undo, supersede and a worker's claim then compete for the same
row with conditional UPDATEs, and only the claim leads to booking and sending.
"""

import difflib
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.gaps import gaps_in
from agents.state import Decision, Revision
from config.errors import MailroomError
from knowledge.text import storable
from scheduling import changes
from triage import outbox, queues, status
from triage.models import Approval, Conversation, Draft, Event, Message, Run

State = Approval.State


class StaleDraftError(MailroomError):
    """The page or command was looking at a draft that has since been decided or replaced."""


def save_edit(
    approval: Approval, *, version: int, text: str, cc: Sequence[str] | None = None, user: User | None
) -> None:
    with status.changing(approval.conversation_id):
        _edit(_open_draft(approval, version), text, cc, user)


def approve(
    approval: Approval,
    *,
    version: int,
    user: User | None,
    text: str | None = None,
    cc: Sequence[str] | None = None,
    at_once: bool = False,
    automatic: bool = False,
) -> None:
    """Approve `text`, or else the saved text, of this version. It goes out after the undo delay."""
    with status.changing(approval.conversation_id) as conversation:
        draft = _open_draft(approval, version)
        _edit(draft, text, cc, user)
        check_sendable(draft.text)
        outbox.recipients([draft.to], draft.cc, approval.run.message)  # now, before anything is booked
        decision = Decision(verdict="approve", version=version, body=draft.text)
        _decide(approval, decision, user, at_once=at_once, automatic=automatic)
        conversation.events.create(
            kind=Event.Kind.APPROVED, actor=user, detail="automatic" if automatic else "", diff=_diff(draft)
        )


def reject(approval: Approval, *, version: int, user: User | None, at_once: bool = False) -> None:
    with status.changing(approval.conversation_id) as conversation:
        draft = _open_draft(approval, version)
        _decide(approval, Decision(verdict="reject", version=version, body=draft.text), user, at_once=at_once)
        conversation.events.create(kind=Event.Kind.REJECTED, actor=user)


def revise(approval: Approval, *, version: int, revision: Revision, user: User | None) -> None:
    """Have the agents change the draft. It comes back as a new version that keeps a person's edits."""
    with status.changing(approval.conversation_id) as conversation:
        draft = _open_draft(approval, version)
        decision = Decision(verdict="revise", version=version, body=draft.text, revision=revision)
        _decide(approval, decision, user, at_once=True)
        if user:
            conversation.events.create(
                kind=Event.Kind.REVISED, actor=user, detail=revision.get("instruction", "")
            )


def refresh_quotes(*, skus: Sequence[str], **_signal: object) -> None:
    """Have the waiting drafts that quote these products brought up to date."""
    changed = set(skus)
    waiting = Draft.objects.filter(approval__state=State.OPEN, version=F("approval__version")).exclude(
        skus=[]
    )
    for approval_id, quoted in waiting.values_list("approval", "skus"):
        if changed.intersection(quoted):
            queues.enqueue("triage.tasks.refresh_draft", approval_id)


def undo(approval: Approval, *, user: User | None) -> None:
    with status.changing(approval.conversation_id) as conversation:
        if not reopen(approval, only_from=State.DECIDED):
            raise StaleDraftError(_("It is too late to undo: the decision has been carried out."))
        conversation.events.create(kind=Event.Kind.UNDONE, actor=user)


def reopen(approval: Approval, *, only_from: State, error: str = "") -> bool:
    return bool(
        Approval.objects.filter(pk=approval.pk, state=only_from).update(
            state=State.OPEN,
            decision=None,
            decided_by=None,
            decided_at=None,
            resume_at=None,
            automatic=False,
            attempts=0,
            error=error,
        )
    )


def supersede(
    conversation: Conversation, *, user: User | None = None, keep_change: int | None = None
) -> Approval | None:
    """Withdraw the waiting draft, unless a worker has claimed it. Call inside `status.changing`."""
    waiting = conversation.approvals.filter(state__in=(State.OPEN, State.DECIDED))
    approval = waiting.select_related("run").first()
    if approval is None or not waiting.update(state=State.SUPERSEDED):
        return None
    Message.objects.filter(
        runs=approval.run, status__in=(Message.Status.AWAITING_APPROVAL, Message.Status.NEEDS_PERSON)
    ).update(status=Message.Status.SUPERSEDED)
    if (change := approval.current_draft().change_id) and change != keep_change:
        changes.release(change)
    Run.objects.filter(pk=approval.run_id).update(finished_at=timezone.now())
    queues.enqueue("triage.tasks.prune", approval.run_id)
    conversation.events.create(kind=Event.Kind.SUPERSEDED, actor=user)
    return approval


def check_sendable(text: str) -> None:
    if not text.strip():
        raise MailroomError(_("The reply is empty."))
    if unfilled := gaps_in(text):
        raise MailroomError(
            _("Fill in or delete this gap before sending: [[%(gap)s]]") % {"gap": unfilled[0]}
        )


def _open_draft(approval: Approval, version: int) -> Draft:
    approval.refresh_from_db()
    if approval.state == State.SUPERSEDED:
        raise StaleDraftError(_("This draft was withdrawn because of a newer mail."))
    if approval.state != State.OPEN:
        raise StaleDraftError(_("This draft has already been decided."))
    if approval.version != version:
        raise StaleDraftError(_("There is a newer version of this draft. Read it before you decide."))
    return approval.current_draft()


def _edit(draft: Draft, text: str | None, cc: Sequence[str] | None, user: User | None) -> None:
    if text is not None and (clean := storable(text).replace("\r\n", "\n").strip()) != draft.text:
        draft.text, draft.edited_by = clean, user
    if cc is not None:
        for address in cc:
            try:
                validate_email(address)
            except ValidationError:
                raise MailroomError(_("“%(text)s” is not an e-mail address.") % {"text": address}) from None
        draft.cc = list(cc)
    draft.save(update_fields=["text", "edited_by", "cc"])


def _decide(
    approval: Approval, decision: Decision, user: User | None, *, at_once: bool, automatic: bool = False
) -> None:
    now = timezone.now()
    changed = Approval.objects.filter(pk=approval.pk, state=State.OPEN, version=decision["version"]).update(
        state=State.DECIDED,
        decision=decision,
        decided_by=user,
        decided_at=now,
        automatic=automatic,
        error="",
        resume_at=now + timedelta(seconds=0 if at_once else settings.MAILROOM_UNDO_SECONDS),
    )
    if not changed:
        raise StaleDraftError(_("This draft has already been decided."))
    approval.refresh_from_db()


def _diff(draft: Draft) -> str:
    lines = difflib.unified_diff(draft.body.splitlines(), draft.text.splitlines(), lineterm="", n=1)
    return "\n".join(list(lines)[2:])
