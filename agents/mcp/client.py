"""Calls the MCP server: in this process, or at MAILROOM_MCP_URL."""

import asyncio
import re
from contextlib import AsyncExitStack
from functools import cache
from typing import Any, cast
from urllib.parse import urlsplit

import httpx2
from django.conf import settings
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver import MCPServer
from mcp_types import CallToolResult, RequestParamsMeta, TextContent
from mcp_types.version import LATEST_MODERN_VERSION

from agents.mcp import server
from agents.mcp.credentials import TICKET_KEY, bearer_token, ticket
from config.errors import MailroomError
from scheduling.errors import CalendarError, Reason

SECONDS = 120
READ_ONLY_TOOLS = tuple(tool.__name__ for tool, hints in server.TOOLS.items() if hints.read_only_hint)

_PREFIX = re.compile(r"^Error executing tool \w+: ")
_WITH_REASON = re.compile(rf"(.*) \[({'|'.join(Reason)})\]", re.DOTALL)


def call(tool: str, arguments: dict[str, Any], *, reference: str | None = None) -> dict[str, Any]:
    """The tool's result as plain data. A refusal raises MailroomError, or CalendarError with a reason.

    `reference` names the mail that a worker is answering. The tool runs on another database
    connection, so it sees only what has been committed.
    """
    meta = {TICKET_KEY: ticket(reference)} if reference else None
    try:
        result = asyncio.run(asyncio.wait_for(_call(tool, arguments, meta), SECONDS))
    except Exception as error:
        where = urlsplit(settings.MAILROOM_MCP_URL).hostname or "this machine"
        message = f"The MCP server on {where} cannot be used: {_first_cause(error)}"
        raise CalendarError(Reason.UNREACHABLE, message) from error
    if result.is_error:
        raise _refusal(result)
    return dict(result.structured_content)


async def _call(tool: str, arguments: dict[str, Any], meta: dict[str, str] | None) -> CallToolResult:
    async with AsyncExitStack() as stack:
        target: Any
        if settings.MAILROOM_MCP_URL:
            headers = {"Authorization": f"Bearer {bearer_token()}"}
            http = await stack.enter_async_context(
                httpx2.AsyncClient(
                    headers=headers, timeout=SECONDS, event_hooks={"response": [_check_admitted]}
                )
            )
            target = streamable_http_client(settings.MAILROOM_MCP_URL, http_client=http)
        else:
            target = _local_server()
        # Both ends are Mailroom, so one request does: no version probe, and no listing of schemas.
        client = Client(target, mode=LATEST_MODERN_VERSION, validate_tool_results=False)
        await stack.enter_async_context(client)
        return await client.call_tool(tool, arguments, meta=cast(RequestParamsMeta | None, meta))


async def _check_admitted(response: httpx2.Response) -> None:
    if response.status_code == httpx2.codes.UNAUTHORIZED:
        raise MailroomError("it refused the token. Give both ends the same MAILROOM_MCP_TOKEN.")


@cache
def _local_server() -> MCPServer[None]:
    return server.build()


def _refusal(result: CallToolResult) -> MailroomError:
    text = _PREFIX.sub("", " ".join(part.text for part in result.content if isinstance(part, TextContent)))
    if found := _WITH_REASON.fullmatch(text):
        return CalendarError(Reason(found[2]), found[1])
    return MailroomError(text)


def _first_cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
