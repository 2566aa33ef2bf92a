"""Where a mail server is, and how to sign in to it."""

import ssl
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

from django.utils.translation import gettext as _

from triage.mailboxes import oauth, providers
from triage.mailboxes.errors import LoginError, ServerError, quote
from triage.models.mailboxes import LOOPBACK, Mailbox, Security

SCHEMES = {
    "smtp": (Security.STARTTLS, 25),
    "smtp+tls": (Security.STARTTLS, 587),
    "smtps": (Security.TLS, 465),
    "smtp+ssl": (Security.TLS, 465),
    "smtp+insecure": (Security.NONE, 25),
}


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: str
    username: str = ""
    password: str = field(default="", repr=False)
    ca_certificate: str = ""
    oauth_mailbox: Mailbox | None = None

    @classmethod
    def imap(cls, mailbox: Mailbox) -> Self:
        return cls(
            mailbox.imap_host,
            mailbox.imap_port,
            mailbox.imap_security,
            mailbox.username or mailbox.address,
            mailbox.password,
            mailbox.ca_certificate,
            mailbox if mailbox.uses_oauth else None,
        )

    @classmethod
    def smtp(cls, mailbox: Mailbox) -> Self:
        return cls(
            mailbox.smtp_host,
            mailbox.smtp_port,
            mailbox.smtp_security,
            mailbox.smtp_username or mailbox.username or mailbox.address,
            mailbox.smtp_password or mailbox.password,
            mailbox.ca_certificate,
            mailbox if mailbox.uses_oauth and not mailbox.smtp_password else None,
        )

    @classmethod
    def from_url(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            security, usual_port = SCHEMES[parts.scheme]
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port or usual_port
        except (KeyError, ValueError):
            host = ""
        if not host:
            # Without the URL, which holds a password.
            raise ServerError(_("MAILROOM_SMTP_URL must look like smtp+tls://user:password@host:587."))
        if parts.scheme == "smtp" and host in LOOPBACK:
            security = Security.NONE
        return cls(host, port, security, unquote(parts.username or ""), unquote(parts.password or ""))

    def tls_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if self.ca_certificate:
            context.load_verify_locations(cadata=self.ca_certificate)
        return context

    def without_starttls(self) -> ServerError:
        text = _("%(host)s does not offer STARTTLS on port %(port)s, so nothing was sent to it.")
        return ServerError(text % {"host": self.host, "port": self.port})

    def login_refused(self, answer: bytes | str) -> LoginError:
        values = {"host": self.host, "user": self.username, "answer": quote(answer)}
        if self.oauth_mailbox:
            oauth.discard_access_token(self.oauth_mailbox)
            text = _("%(host)s refused the sign-in of %(user)s. Reconnect as that user. It said: %(answer)s")
            return LoginError(text % values)
        if self.password:
            values["answer"] = values["answer"].replace(self.password, "…")
        text = _("%(host)s refused the user name %(user)s or its password. It said: %(answer)s") % values
        provider = providers.at_host(self.host)
        return LoginError(f"{text} {provider.advice if provider else ''}".strip())
