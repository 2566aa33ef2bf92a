"""The MCP server. It changes the calendar only as a person has approved, and no tool approves."""

import asyncio
from collections.abc import Callable
from functools import partial, wraps
from importlib.metadata import version
from typing import Any

from django.utils.crypto import constant_time_compare
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import Tool, ToolAnnotations
from pydantic import AnyHttpUrl

from agents import threads
from agents.mcp import calendar_tools, credentials, shop_tools
from config import kept
from config.errors import MailroomError
from scheduling.errors import CalendarError

INSTRUCTIONS = """\
A shop's calendar, catalogue and policies. To book, move or cancel a meeting, call propose_meeting: a \
person then approves or rejects it in Mailroom, which carries it out and writes to the customer. Do not \
say that a meeting is booked until list_meetings shows it among the meetings."""

TOOL_THREADS = 8  # at most; each keeps a database connection

READS = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
ADDS = READS.model_copy(update={"read_only_hint": False})
REPLACES = ADDS.model_copy(update={"destructive_hint": True})

TOOLS: dict[Callable[..., Any], ToolAnnotations] = {
    calendar_tools.find_free_slots: READS,
    calendar_tools.list_meetings: READS,
    calendar_tools.propose_meeting: ADDS,
    calendar_tools.book_meeting: ADDS,
    calendar_tools.reschedule_meeting: REPLACES,
    calendar_tools.cancel_meeting: REPLACES,
    shop_tools.check_stock: READS,
    shop_tools.get_price: READS,
    shop_tools.search_policies: READS,
}
# These refuse a call without a worker's ticket, so listing them would only mislead a client's model.
WORKERS_TOOLS: dict[Callable[..., Any], ToolAnnotations] = {
    calendar_tools.release_hold: ADDS,
    calendar_tools.record_response: ADDS,
}


class _Server(MCPServer[None]):
    async def list_tools(self) -> list[Tool]:
        unlisted = {tool.__name__ for tool in WORKERS_TOOLS}
        return [tool for tool in await super().list_tools() if tool.name not in unlisted]


class _BearerToken:
    async def verify_token(self, token: str) -> AccessToken | None:
        if not constant_time_compare(token, credentials.bearer_token()):
            return None
        return AccessToken(token=token, client_id="mailroom", scopes=[])


def build(*, url: str | None = None) -> MCPServer[None]:
    """With the `url` at which it will listen, the server asks for the bearer token."""
    server = _Server(
        "mailroom",
        instructions=INSTRUCTIONS,
        version=version("mailroom"),
        log_level=None,
        token_verifier=_BearerToken() if url else None,
        auth=AuthSettings(issuer_url=AnyHttpUrl(url), resource_server_url=None) if url else None,
    )
    for tool, hints in (TOOLS | WORKERS_TOOLS).items():
        server.add_tool(_served(tool), title=tool.__name__.replace("_", " ").capitalize(), annotations=hints)
    return server


def _served(tool: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(tool)
    async def serve(*args: Any, **kwargs: Any) -> Any:
        work = partial(kept.checked()(tool), *args, **kwargs)
        running = threads.submit("tools", work, threads=TOOL_THREADS)
        # The library hides the message of anything but a ToolError.
        try:
            return await asyncio.wrap_future(running)
        except CalendarError as error:
            raise ToolError(f"{error} [{error.reason}]") from error
        except MailroomError as error:
            raise ToolError(str(error)) from error

    return serve
