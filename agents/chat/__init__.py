"""The optional chat model. Importing this package loads no model library."""

from typing import Literal

from django.conf import settings

Agent = Literal["classifier", "drafter", "ask"]
AGENTS: tuple[Agent, ...] = ("classifier", "drafter", "ask")
OFF = "off"


def model_name(agent: Agent) -> str:
    """The agent's own model, or else the shared one. Empty in the built-in mode."""
    name = (settings.MAILROOM_AGENT_MODELS.get(agent) or settings.MAILROOM_CHAT_MODEL).strip()
    return "" if name.lower() == OFF else name


def enabled(agent: Agent) -> bool:
    return bool(model_name(agent))
