"""The scheduler reads what a mail asks of the calendar, and reaches the calendar only as an MCP client."""

from agents.scheduler.agent import book, for_proposal, investigate, note_reply, refresh, revise

__all__ = ["book", "for_proposal", "investigate", "note_reply", "refresh", "revise"]
