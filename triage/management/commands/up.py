import os
import socket
import sys
from argparse import ArgumentParser
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.db import connections
from filelock import FileLock, Timeout

from config.commands import MailroomCommand
from config.errors import MailroomError
from config.processes import Process, in_a_child, supervise
from config.services import chroma, postgres
from config.services.lease import private_folder
from knowledge import encoder_files
from triage import queues
from triage.accounts import members

PARTS = ("web", "workers", "approvals", "clock", "fetcher")


class Command(MailroomCommand):
    help = "Runs the web server, the workers and the private servers, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=settings.MAILROOM_PORT)
        parser.add_argument("--host", default=settings.MAILROOM_HOST, help="the address to listen on")
        parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run just these parts")

    def handle(self, *args: Any, host: str, port: int, only: list[str], **options: Any) -> None:
        try:
            with FileLock(private_folder("run") / f"up-{'-'.join(sorted(only))}.lock", blocking=False):
                self._run(host, port, only)
        except Timeout:
            raise MailroomError(f"Mailroom is already running in {settings.MAILROOM_HOME}.") from None

    def _run(self, host: str, port: int, parts: list[str]) -> None:
        if "web" in parts:
            _check_port(host, port)
        if "workers" in parts:
            if not encoder_files.location().is_dir():
                in_a_child(encoder_files.installed)
            chroma.url()
        self.prepare()
        login = self.login() if "web" in parts else None
        connections.close_all()
        local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = os.environ.get("MAILROOM_URL") or f"http://{f'[{local}]' if ':' in local else local}:{port}"
        if login:
            # At once: if starting failed, a password that nobody saw would lock the owner out.
            self._say(f"Log in as   {login[0]}\nPassword    {login[1]}")

        def announce() -> None:
            where = f" at {address.rstrip('/')}/inbox/" if "web" in parts else ""
            self._say(f"Mailroom is running{where}  (Ctrl-C stops it)")

        processes = _processes(parts, host, local, port)
        supervise(processes, each_round=_revive_private_servers, when_ready=announce)

    def prepare(self) -> None:
        """What `demo` adds before the processes start."""

    def login(self) -> tuple[str, str] | None:
        return members.create_first_owner()

    def _say(self, text: str) -> None:
        self.stdout.write(f"\n{text}")
        self.stdout.flush()


def _processes(parts: list[str], host: str, local: str, port: int) -> list[Process]:
    shared = {"MAILROOM_HOST": host, "MAILROOM_PORT": str(port)}
    is_as_set = (host, port) == (settings.MAILROOM_HOST, settings.MAILROOM_PORT)
    fetch = ["fetch_mail", "--with-clock"] if "clock" in parts else ["fetch_mail"]
    if sys.platform == "darwin":  # or macOS ends forked workers that look up a proxy
        shared["OBJC_DISABLE_INITIALIZE_FORK_SAFETY"] = "YES"
    every = [
        Process("web", ["web"], shared, shares_memory=is_as_set, answers=lambda: _answers(local, port)),
        Process("workers", ["qcluster"], shared),
        Process("approvals", ["qcluster"], shared | {"Q_CLUSTER_NAME": queues.APPROVALS}),
        Process("clock", ["clock"], shared, shares_memory=is_as_set),
        Process("fetcher", fetch, shared, shares_memory=is_as_set),
    ]
    # Both mostly wait, so they share one Python and its memory.
    names = set(parts) - {"clock"} if "fetcher" in parts else parts
    return [process for process in every if process.name in names]


def _check_port(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise MailroomError(
            f"Cannot listen on {host}:{port} ({error}). Choose another with --port."
        ) from error


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=3)
    try:
        connection.request("GET", "/health/live", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def _revive_private_servers() -> None:
    postgres.lease.revive()
    chroma.lease.revive()
