"""Fits a conversation into the model's context, fenced off as data."""

import re

from django.conf import settings

from agents.state import Mail

# On the low side for our languages, so that a prompt errs towards fitting.
BYTES_PER_TOKEN = 3
TEMPLATE_TOKENS = 100
SHORTEST_USEFUL = 200
CUT = "\n[…]\n"


def size(text: str) -> int:
    """Bytes, with each digit as a whole token: many tokenizers split numbers that way."""
    return len(text.encode()) + (BYTES_PER_TOKEN - 1) * sum(map(str.isdigit, text))


def room(*fixed: str, answer_tokens: int) -> int:
    """The `size` that is left beside the fixed parts of a prompt and the answer."""
    tokens: int = settings.MAILROOM_CHAT_CONTEXT - answer_tokens - TEMPLATE_TOKENS
    return tokens * BYTES_PER_TOKEN - sum(map(size, fixed))


def shorten(text: str, limit: int) -> str:
    """Drops the middle: people ask at the start and at the end."""
    short, keep = text, len(text)
    while keep and size(short) > limit:
        keep = max(0, min(keep - 1, keep * limit // size(short)))
        short = text[: keep * 2 // 3] + CUT + text[len(text) - keep // 3 :]
    return short


def fenced(tag: str, text: str) -> str:
    """Inside, nothing can close the fence, or pass for a chat template's control token."""
    inert = re.sub(r"<(?=\s*[/|｜\w])", "‹", text)
    return f"<{tag}>\n{inert}\n</{tag}>"


def conversation(mail: Mail, limit: int) -> str:
    """The new mail comes first in the budget; earlier ones fill what is left, newest first."""
    new = f"From: {mail['sender_name'][:100]}\nSubject: {mail['subject'][:200]}\n\n{mail['text']}"
    parts = [fenced("new_mail", shorten(new, limit * 3 // 4 if mail["history"] else limit - 30))]
    for turn in reversed(mail["history"]):
        left = limit - sum(map(size, parts)) - SHORTEST_USEFUL // 2
        if left < SHORTEST_USEFUL:
            break
        tag = (
            "our_earlier_reply" if turn["ours"] else "earlier_mail" if turn["answered"] else "unanswered_mail"
        )
        parts.append(fenced(tag, shorten(turn["text"], min(left, limit // 4))))
    return "\n".join(reversed(parts))
