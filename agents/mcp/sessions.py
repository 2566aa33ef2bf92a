"""Opens the client's session with the MCP server: in this process, or over HTTP."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

import httpx2
from django.conf import settings
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_types.version import LATEST_MODERN_VERSION

from agents.mcp import server
from agents.mcp.credentials import bearer_token
from config.errors import MailroomError

SECONDS = 120

Result = TypeVar("Result")


def run(request: Callable[[Client], Awaitable[Result]]) -> Result:
    """For code that is not async, in any thread."""
    if settings.MAILROOM_MCP_URL:  # with a session for each call, the server's restart breaks none
        return asyncio.run(asyncio.wait_for(_over_http(request), SECONDS))
    return _local_session(os.getpid()).run(request)


async def _over_http(request: Callable[[Client], Awaitable[Result]]) -> Result:
    headers = {"Authorization": f"Bearer {bearer_token()}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=SECONDS, event_hooks={"response": [_admitted]}) as http,
        _client(streamable_http_client(settings.MAILROOM_MCP_URL, http_client=http)) as client,
    ):
        return await request(client)


async def _admitted(response: httpx2.Response) -> None:
    if response.status_code == httpx2.codes.UNAUTHORIZED:
        raise MailroomError("it refused the token. Give both ends the same MAILROOM_MCP_TOKEN.")


class _LocalSession:
    """It lasts as long as the process: opening one and its loop takes as long as a call."""

    def __init__(self) -> None:
        opened = Future[tuple[Client, asyncio.AbstractEventLoop]]()

        async def stay_open() -> None:
            try:
                async with _client(server.build()) as client:
                    opened.set_result((client, asyncio.get_running_loop()))
                    await asyncio.Event().wait()
            except Exception as error:
                opened.set_exception(error)

        threading.Thread(target=asyncio.run, args=[stay_open()], name="mcp", daemon=True).start()
        self._client, self._loop = opened.result()

    def run(self, request: Callable[[Client], Awaitable[Result]]) -> Result:
        in_time = asyncio.wait_for(request(self._client), SECONDS)
        return asyncio.run_coroutine_threadsafe(in_time, self._loop).result()


@cache
def _local_session(_process_id: int) -> _LocalSession:
    """A forked process inherits the session, but not its thread."""
    return _LocalSession()


def _client(target: Any) -> Client:
    # Both ends are Mailroom, so one request does: no version probe, and no listing of schemas.
    return Client(target, mode=LATEST_MODERN_VERSION, validate_tool_results=False)
