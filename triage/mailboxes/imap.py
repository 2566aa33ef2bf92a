"""Opens an IMAP connection and finds its folders."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from knowledge import languages
from knowledge.text import fold
from triage.mailboxes import oauth
from triage.mailboxes.errors import ServerError, TemporaryError, network_error, quote
from triage.mailboxes.servers import Server
from triage.models.mailboxes import Mailbox, Security

# At DEBUG it logs the whole exchange, with tokens and mail bodies.
logging.getLogger("imapclient").setLevel(logging.WARNING)

TRY_LATER = ("[UNAVAILABLE]", "[LIMIT]", "[INUSE]", "TOO MANY")


@contextmanager
def session(mailbox: Mailbox) -> Iterator[IMAPClient]:
    """A connection that is encrypted and signed in. Every failure comes out as a `ServerError`."""
    server = Server.imap(mailbox)
    try:
        client = IMAPClient(
            server.host,
            server.port,
            ssl=server.security == Security.TLS,
            ssl_context=server.tls_context(),
            timeout=settings.MAILROOM_MAIL_TIMEOUT,
        )
        try:
            client.normalise_times = False
            if server.security == Security.STARTTLS:
                if not client.has_capability("STARTTLS"):
                    raise server.without_starttls()
                client.starttls(server.tls_context())
            _sign_in(client, server)
            yield client
        finally:
            # No LOGOUT: on a hung connection it would wait out a second timeout.
            with suppress(OSError):
                client.shutdown()
    except (OSError, IMAPClientAbortError) as error:
        raise network_error(error, server.host, server.port) from error
    except IMAPClientError as error:
        text = _("%(host)s answered: %(answer)s")
        raise TemporaryError(text % {"host": server.host, "answer": quote(str(error))}) from error


def examine(client: IMAPClient, folder: str) -> dict[bytes, Any]:
    """Opens a folder read-only, so that nothing we do can change a flag."""
    try:
        return dict(client.select_folder(folder, readonly=True))
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        names = [name for _flags, _separator, name in client.list_folders()]
        if folder in names or folder.upper() == "INBOX":
            raise
        text = _("There is no folder called “%(folder)s”. The server has: %(names)s.")
        raise ServerError(text % {"folder": folder, "names": quote(", ".join(names))}) from None


def find_sent_folder(client: IMAPClient, mailbox: Mailbox) -> str | None:
    if mailbox.sent_folder:
        return mailbox.sent_folder
    usual_names = languages.in_every_language("mailboxes", "sent_folders")
    marked, named = [], []
    for flags, separator, name in client.list_folders():
        lowered = {flag.lower() for flag in flags}
        if lowered & {rb"\noselect", rb"\nonexistent"}:
            continue
        if rb"\sent" in lowered:
            marked.append(str(name))
        elif fold(name.rpartition((separator or b"/").decode())[2]) in usual_names:
            named.append(str(name))
    return next(iter(marked + sorted(named, key=len)), None)


def _sign_in(client: IMAPClient, server: Server) -> None:
    try:
        if server.oauth_mailbox:
            client.oauth2_login(server.username, oauth.access_token(server.oauth_mailbox))
        elif (server.username + server.password).isascii():
            client.login(server.username, server.password)
        elif client.has_capability("AUTH=PLAIN"):
            client.plain_login(server.username, server.password)
        else:
            # LOGIN is defined for ASCII only, but servers that offer nothing else take UTF-8 there.
            client._imap._encoding = "utf-8"
            client.login(server.username, server.password)
    except IMAPClientError as error:
        # IMAPClient reports a connection that broke while signing in as a refused login.
        if isinstance(error.__context__, IMAPClientAbortError):
            raise error.__context__ from None
        answer = str(error).removeprefix("b'").removesuffix("'")
        if any(sign in answer.upper() for sign in TRY_LATER):
            raise IMAPClientError(answer) from None
        raise server.login_refused(answer) from None
