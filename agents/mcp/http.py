"""The MCP server over streamable HTTP."""

import socket

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings

from agents.mcp import server


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return (
        f"http://[{host}]:{port}/mcp" if listener.family == socket.AF_INET6 else f"http://{host}:{port}/mcp"
    )


def web_server(listener: socket.socket) -> uvicorn.Server:
    app = server.build(url=url_of(listener)).streamable_http_app(
        stateless_http=True,
        json_response=True,
        # Checking the Host header protects servers that ask for nothing. A rebinding page has no
        # token, and the check would turn away workers that use a container's or a proxy's name.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=5))
