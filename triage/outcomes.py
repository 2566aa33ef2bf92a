"""What became of a mail, in the JSON that `triage` and `approvals` print."""

from itertools import zip_longest
from typing import Any

from agents.state import Findings, Passage
from triage.models import Approval, Message, Run


def of_message(message: Message, *, file: str | None = None) -> dict[str, Any]:
    message.refresh_from_db()
    return _describe(message, message.runs.order_by("pk").last(), file)


def of_approval(approval: Approval) -> dict[str, Any]:
    run = Run.objects.select_related("message").get(pk=approval.run_id)
    return _describe(run.message, run, None)


def _describe(message: Message | None, run: Run | None, file: str | None) -> dict[str, Any]:
    approval = Approval.objects.filter(run=run).first() if run else None
    draft = approval.current_draft() if approval else None
    reading = run.reading if run else {}
    return {
        "file": file or (message and message.source) or None,
        "message_id": (message and message.message_id) or None,
        "status": _status(message, approval),
        "approval": approval and approval.pk,
        "language": reading.get("language"),
        "categories": reading.get("categories", []),
        "action": reading.get("action", "ignore" if message and message.status == "filed" else "notify"),
        "urgent": reading.get("urgent", False),
        **evidence(draft.findings if draft else {}),
        "draft": draft and draft.text,
        "version": draft and draft.version,
        "author": draft and draft.author,
        "model_calls": run.model_calls if run else 0,
        "error": (message and message.error) or None,
    }


def _status(message: Message | None, approval: Approval | None) -> str:
    if approval and approval.state in Approval.LIVE:
        return "needs_person" if approval.needs_person else "awaiting_approval"
    if approval and hasattr(approval, "outgoing") and approval.outgoing.state in approval.outgoing.TROUBLED:
        return "failed"
    if message:
        return "filed" if message.status == Message.Status.HISTORY else message.status
    assert approval is not None
    return "sent" if approval.state == Approval.State.APPROVED else approval.state


def evidence(findings: Findings) -> dict[str, Any]:
    stock, research, meeting = (
        findings.get("inventory"),
        findings.get("researcher"),
        findings.get("scheduler"),
    )
    answers = research["answers"] if research else []
    used = _distinct([answer["passage"] for answer in answers])
    # Each question's best other candidate comes before any question's second best.
    others = _distinct(
        [hit for rank in zip_longest(*(answer["related"] for answer in answers)) for hit in rank]
    )
    return {
        "items": [
            {
                "sku": item["sku"],
                "quantity": item["quantity"],
                "unit_price": item["unit_price"],
                "stock": item["stock"],
            }
            for item in (stock["items"] if stock else [])
        ],
        "options": [
            item["sku"] for choice in (stock["choices"] if stock else []) for item in choice["options"]
        ],
        "passages": used,
        "related": [passage for passage in others if passage not in used],
        "meeting": meeting and {"requested_start": meeting["requested_start"], "slots": meeting["slots"]},
    }


def _distinct(passages: list[Passage | None]) -> list[dict[str, str]]:
    pairs = dict.fromkeys((passage["file"], passage["text"]) for passage in passages if passage)
    return [{"file": file, "text": text} for file, text in pairs]
