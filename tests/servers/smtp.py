"""A real SMTP server on loopback that keeps what it accepts, and misbehaves when told to."""

import asyncio
from base64 import b64decode
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import MISSING, AuthResult

from config.services.chroma import free_port
from tests.servers import certificates

DROP, HANG = "drop the connection", "never answer"


@dataclass
class Delivery:
    sender: str
    recipients: list[str]
    raw: bytes

    @property
    def mail(self):
        return message_from_bytes(self.raw, policy=policy.default)


class SmtpServer:
    """`faults["DATA"] = ["451 Busy", DROP]` scripts the next answers to MAIL, DATA or a recipient."""

    def __init__(self, secret):
        self.port, self.secret = free_port(), secret
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.received = []
        self.faults = defaultdict(list)

    async def _answer(self, step, server):
        fault = self.faults[step].pop(0) if self.faults[step] else "250 OK"
        if fault == DROP:
            server.transport.abort()
        if fault in (DROP, HANG):
            await asyncio.Event().wait()
        return fault

    async def handle_MAIL(self, server, session, envelope, address, options):
        answer = await self._answer("MAIL", server)
        return MISSING if answer.startswith("2") else answer

    async def handle_RCPT(self, server, session, envelope, address, options):
        answer = await self._answer(address, server)
        return MISSING if answer.startswith("2") else answer

    async def handle_DATA(self, server, session, envelope):
        # A server that dies before it answers has still got the mail.
        if self.faults["DATA"][:1] in ([], [DROP], [HANG]):
            self.received.append(Delivery(envelope.mail_from, envelope.rcpt_tos, envelope.content))
        return await self._answer("DATA", server)

    async def auth_XOAUTH2(self, server, arguments):
        given = b64decode(arguments[1]) if arguments[1:] else await server.challenge_auth("")
        return AuthResult(success=f"auth=Bearer {self.secret}\1".encode() in given, handled=False)

    def authenticate(self, server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() == self.secret, handled=False)


@contextmanager
def running_smtp(*, security="none", secret=None, **options):
    """With a `secret`, it demands that password or access token."""
    server = SmtpServer(secret)
    if security != "none":
        options["ssl_context" if security == "tls" else "tls_context"] = certificates.server_context()
    if secret:
        options |= {
            "authenticator": server.authenticate,
            "auth_required": security == "starttls",
            "auth_require_tls": security == "starttls",
        }
    controller = Controller(
        server, "127.0.0.1", server.port, server_hostname="smtp.example.com", ready_timeout=60, **options
    )
    controller.start()
    try:
        yield server
    finally:
        controller.stop()
