"""How `triage` and `approvals` show an outcome to a person."""

from typing import Any

from triage.models import Conversation


def as_text(outcome: dict[str, Any], conversation: Conversation | None, *, with_draft: bool) -> str:
    label = f"[{outcome['approval']}] " if outcome["approval"] else ""
    name = outcome["file"] or outcome["message_id"] or "proposal"
    text = f"{label}{name}: {outcome['status']} ({', '.join(outcome['categories']) or 'not read'})"
    if conversation and conversation.correspondent:
        text += f" {conversation.correspondent} “{conversation.subject[:60]}”".removesuffix(" “”")
    if outcome["error"]:
        text += f" {outcome['error']}"
    if with_draft and outcome["draft"]:
        text += "\n\n" + "\n".join(f"    {line}".rstrip() for line in outcome["draft"].splitlines()) + "\n"
    # A mail's words must not reach the terminal as control sequences.
    return "".join(char for char in text if char == "\n" or char.isprintable() or char in "\u00a0\u202f")
