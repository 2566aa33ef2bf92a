"""Chat-model calls for each answered mail, counted where they arrive: at a scripted Ollama."""

import re
from statistics import mean
from typing import Any

from django.test import override_settings

from benchmarks.speed import shop
from benchmarks.speed.table import Row
from tests import flow
from tests.servers import ollama
from triage import runs
from triage.models import Approval

TARGET = 2
NO_OPINION = {"sender": "customer", "requests": [], "products": [], "when": "", "urgency": ""}


def measure(mails: int) -> list[Row]:
    replies, meetings, retried = [], [], 0
    with (
        ollama.scripted_ollama() as model,
        override_settings(MAILROOM_CHAT_MODEL=ollama.MODEL, OLLAMA_URL=model.url),
    ):
        model.otherwise = _faithful
        for message in shop.receive(mails):
            model.requests.clear()
            runs.read_mail(message.conversation_id)
            if approval := Approval.objects.filter(run__message=message).first():
                draft = approval.current_draft()
                if not approval.needs_person:
                    flow.approve(approval)
                reviews = sum(step["agent"] == "reviewer" for step in approval.run.steps)
                if draft.author == ollama.MODEL and reviews == 1:
                    (meetings if "scheduler" in draft.findings else replies).append(len(model.requests))
                else:
                    retried += 1
    counts = replies + meetings
    return [
        Row(
            "chat-model calls per answered mail",
            f"{mean(replies):.1f}; {mean(meetings or [0]):.1f} with a meeting",
            "3; 5 with a meeting",
            f"{max(counts)} at most",
            f"≤ {TARGET}",
            max(counts) <= TARGET,
            f"{len(counts)} answered mails, {len(meetings)} about a meeting, from arrival to sending. Left "
            f"out: {retried} whose first draft was refused, as when it needs a translation, which the "
            "script cannot make. The other side is LangChain's agents-from-scratch, not run here.",
        )
    ]


def _faithful(request: dict[str, Any]) -> object:
    """Adds nothing to the reading, and hands the plain reply back as its draft."""
    plain = re.search(r"<plain_reply>\n(.*)\n</plain_reply>", request["messages"][-1]["content"], re.DOTALL)
    return plain[1] if plain else NO_OPINION
