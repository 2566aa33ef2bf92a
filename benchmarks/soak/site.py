"""The installation under test and the servers around it, all on loopback."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from django.conf import settings

from config.services import chroma
from tests.installation import Installation
from tests.servers import dovecot, ollama, proxy, smtp
from triage.models import Mailbox

ADDRESS = "contato@pontobyte.example.com"
PATIENCE = {"MAILROOM_UNDO_SECONDS": "1", "MAILROOM_MAIL_TIMEOUT": "10"}


@dataclass
class Site:
    imap: Any
    imap_proxy: Any
    smtp: Any
    smtp_proxy: Any
    ollama: Any
    own: Installation
    supervisors: list[psutil.Process]
    web_urls: list[str]
    kills: dict[str, int] = field(default_factory=dict)  # by the sender of each deadly mail

    def mend_ollama(self) -> None:
        """Between its faults it refuses every call at once."""
        self.ollama.frozen, self.ollama.otherwise = False, ollama.Refusal(500, "out of memory")

    def parents(self, command: str) -> list[psutil.Process]:
        """The processes that our own `up`s started for this command."""
        found = []
        for child in (child for up in self.supervisors for child in up.children()):
            if child.status() != psutil.STATUS_ZOMBIE and command in (child.name(), *child.cmdline()[4:5]):
                found.append(child)
        return found


@contextmanager
def running(*, machines: bool) -> Iterator[Site]:
    with ExitStack() as stack:
        imap = stack.enter_context(dovecot.running_dovecot())
        mail_server = stack.enter_context(smtp.running_smtp())
        model = stack.enter_context(ollama.scripted_ollama())
        imap_proxy = stack.enter_context(proxy.running_proxy(imap.port))
        smtp_proxy = stack.enter_context(proxy.running_proxy(mail_server.port))
        _add_mailbox(imap_proxy.port, smtp_proxy.port)
        variables = {**PATIENCE, "MAILROOM_CHAT_MODEL": ollama.MODEL, "OLLAMA_URL": model.url}
        own = Installation(settings.MAILROOM_HOME, **variables)
        if machines:
            supervisors, urls = _several_machines(stack, settings.MAILROOM_HOME, variables)
        else:
            supervisors, urls = [stack.enter_context(own.up())], [own.url]
        yield Site(imap, imap_proxy, mail_server, smtp_proxy, model, own, supervisors, urls)


def _add_mailbox(imap_port: int, smtp_port: int) -> None:
    Mailbox.objects.create(
        address=ADDRESS,
        password=dovecot.PASSWORD,
        imap_host="127.0.0.1",
        imap_port=imap_port,
        imap_security="none",
        smtp_host="127.0.0.1",
        smtp_port=smtp_port,
        smtp_security="none",
        sends_per_minute=10_000,
    )


def _several_machines(
    stack: ExitStack, folder: Path, variables: dict[str, str]
) -> tuple[list[psutil.Process], list[str]]:
    """Each in a home of its own, sharing only Postgres, Chroma and the secret key."""
    database = settings.DATABASES["default"]
    shared = variables | {
        "DATABASE_URL": f"postgresql://{database['USER']}@/{database['NAME']}?host={database['HOST']}",
        "CHROMA_URL": chroma.url(),
        "MAILROOM_SECRET_KEY": settings.SECRET_KEY,
        "MAILROOM_MCP_TOKEN": "a token for the soak alone",
        "MAILROOM_WORKERS": "1",
    }
    mcp = Installation(folder / "mcp", **shared)
    server = subprocess.Popen([*mcp.command, "mcp", "--http", f"--port={mcp.port}"], env=mcp.environment)
    stack.enter_context(server)
    stack.callback(server.terminate)
    webs = [Installation(folder / f"web-{number}", **shared) for number in (1, 2)]
    workers = [
        Installation(folder / f"workers-{number}", **shared, MAILROOM_MCP_URL=f"{mcp.url}/mcp")
        for number in (1, 2)
    ]
    starts = [web.up("--only", "web") for web in webs]
    starts += [machine.up("--only", "workers", "approvals", "clock", "fetcher") for machine in workers]
    return [stack.enter_context(start) for start in starts], [web.url for web in webs]
