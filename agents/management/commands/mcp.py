import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from agents.mcp import credentials
from config.commands import MailroomCommand
from config.errors import MailroomError

DEFAULT_PORT = 8765


class Command(MailroomCommand):
    help = "Serves the calendar, catalogue and policies to MCP clients, on stdio unless --http is given."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--http", action="store_true", help="serve streamable HTTP, with a bearer token")
        parser.add_argument("--host", default=settings.MAILROOM_HOST, help="the address to listen on")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 picks a free port")
        parser.add_argument("--show-token", action="store_true", help="print the bearer token and stop")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["show_token"]:
            self.stdout.write(credentials.bearer_token())
        elif options["http"]:
            self._serve_http(options["host"], options["port"])
        else:
            from agents.mcp import server

            server.build().run("stdio")

    def _serve_http(self, host: str, port: int) -> None:
        from agents.mcp import http

        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host, port), family=family)
        except (OSError, OverflowError) as error:
            raise MailroomError(f"Cannot listen on {host}, port {port}: {error}") from error
        with listener:
            self.stdout.write(f"Serving MCP at {http.url_of(listener)}")
            self.stdout.write("Clients send the bearer token that `mailroom mcp --show-token` prints.")
            self.stdout.flush()
            http.web_server(listener).run([listener])
