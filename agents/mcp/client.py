"""Calls the MCP server: in this process, or at MAILROOM_MCP_URL."""

import re
from typing import Any, cast
from urllib.parse import urlsplit

from django.conf import settings
from mcp_types import CallToolResult, RequestParamsMeta, TextContent

from agents.mcp import server, sessions
from agents.mcp.credentials import TICKET_KEY, ticket
from config.errors import MailroomError
from scheduling.errors import CalendarError, Reason

READ_ONLY_TOOLS = tuple(tool.__name__ for tool, hints in server.TOOLS.items() if hints.read_only_hint)

_PREFIX = re.compile(r"^Error executing tool \w+: ")
_WITH_REASON = re.compile(rf"(.*) \[({'|'.join(Reason)})\]", re.DOTALL)


def call(tool: str, arguments: dict[str, Any], *, reference: str | None = None) -> dict[str, Any]:
    """The tool's result as plain data. A refusal raises MailroomError, or CalendarError with a reason.

    `reference` names the mail that a worker is answering. The tool runs on another database
    connection, so it sees only what has been committed.
    """
    meta = cast(RequestParamsMeta, {TICKET_KEY: ticket(reference)}) if reference else None
    try:
        result = sessions.run(lambda client: client.call_tool(tool, arguments, meta=meta))
    except Exception as error:
        where = urlsplit(settings.MAILROOM_MCP_URL).hostname or "this machine"
        message = f"The MCP server on {where} cannot be used: {_first_cause(error)}"
        raise CalendarError(Reason.UNREACHABLE, message) from error
    if result.is_error:
        raise _refusal(result)
    return dict(result.structured_content)


def _refusal(result: CallToolResult) -> MailroomError:
    text = _PREFIX.sub("", " ".join(part.text for part in result.content if isinstance(part, TextContent)))
    if found := _WITH_REASON.fullmatch(text):
        return CalendarError(Reason(found[2]), found[1])
    return MailroomError(text)


def _first_cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
