"""Delivers one mail over SMTP, and knows at each step whether it may have arrived.

smtplib's `sendmail` cannot tell a connection that broke before the mail's last line from one that broke
after it, and its `login` takes only ASCII, so those two exchanges are spelled out here.
"""

import re
import smtplib
import socket
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.utils.translation import gettext as _

from triage.mail.compose import wire_address
from triage.mailboxes import oauth
from triage.mailboxes.errors import ServerError, TemporaryError, UncertainError, network_error, quote
from triage.mailboxes.servers import Server
from triage.models.mailboxes import Security

# Providers report a used-up allowance with a permanent code, though it passes within a day.
QUOTA = re.compile(
    r"\b5\.4\.5\b|\b5\.2\.2\b|quota|rate.?limit|(sending|relay|hourly|daily) (rate|limit)|mailbox (is )?full"
    r"|too many (messages|e?-?mails)|(messages|mails|recipients) per (minute|hour|day)",
    re.IGNORECASE,
)
CHUNK_BYTES = 64 * 1024
# Servers scan a mail before they answer, and giving up at that point leaves it uncertain.
FINAL_ANSWER_PATIENCE = 4


@contextmanager
def session(server: Server, sender: str) -> Iterator[smtplib.SMTP]:
    """A connection that is encrypted and signed in. Every failure comes out as a `ServerError`."""
    try:
        with closing(_connect(server, wire_address(sender).rpartition("@")[2])) as client:
            client.ehlo_or_helo_if_needed()
            if server.security == Security.STARTTLS:
                if not client.has_extn("starttls"):
                    raise server.without_starttls()
                client.starttls(context=server.tls_context())
                client.ehlo_or_helo_if_needed()
            _sign_in(client, server)
            yield client
            with suppress(OSError):
                # The answer is not awaited: a hang here would delay recording the delivery.
                client.putcmd("QUIT")
    except smtplib.SMTPResponseException as error:
        raise _refusal(server, error.smtp_code, error.smtp_error) from error
    except OSError as error:
        raise network_error(error, server.host, server.port) from error


def check(server: Server, sender: str) -> None:
    with session(server, sender) as client:
        _expect(250, client.mail(wire_address(sender)))


def deliver(
    server: Server,
    raw: bytes,
    *,
    sender: str,
    to: Sequence[str],
    cc: Sequence[str] = (),
    before_commit: Callable[[], None],
) -> dict[str, ServerError]:
    """Returns the recipients that were refused while the others got it.

    `before_commit` runs when all but the closing dot has been sent. Until that dot a server must
    discard the mail, so whatever fails earlier, `before_commit` included, is safe to repeat.
    """
    with session(server, sender) as client:
        _expect(250, client.mail(wire_address(sender), _options(client, server, raw)))
        refused = {}
        for address in (*to, *cc):
            code, answer = client.rcpt(wire_address(address))
            if code not in (250, 251):
                refused[address] = _refusal(server, code, answer, recipient=address)
        # A reply that its addressee cannot get does not go to those in copy alone.
        if refused.keys() >= set(to or cc):
            raise next(iter(refused.values()))
        _expect(354, client.docmd("DATA"))
        body = re.sub(rb"(?m)^\.", b"..", raw.removesuffix(b"\r\n") + b"\r\n")
        for start in range(0, len(body), CHUNK_BYTES):
            client.send(body[start : start + CHUNK_BYTES])
        before_commit()
        _commit(client, server)
    return refused


def _connect(server: Server, own_name: str) -> smtplib.SMTP:
    timeout = settings.MAILROOM_MAIL_TIMEOUT
    if server.security == Security.TLS:
        return smtplib.SMTP_SSL(
            server.host, server.port, own_name, timeout=timeout, context=server.tls_context()
        )
    return smtplib.SMTP(server.host, server.port, own_name, timeout=timeout)


def _sign_in(client: smtplib.SMTP, server: Server) -> None:
    mechanisms = client.esmtp_features.get("auth", "").upper().split()
    if server.oauth_mailbox:
        token = oauth.access_token(server.oauth_mailbox)
        # A refused token is answered with a challenge, which wants an empty line.
        mechanism, answers = "XOAUTH2", [f"user={server.username}\1auth=Bearer {token}\1\1", ""]
    elif not (server.password and mechanisms):
        return  # A relay that trusts this machine. One that does not will say so next.
    elif "PLAIN" in mechanisms:
        mechanism, answers = "PLAIN", [f"\0{server.username}\0{server.password}"]
    else:
        mechanism, answers = "LOGIN", [server.username, server.password]
    code, said = client.docmd("AUTH", mechanism)
    while code == 334 and answers:
        code, said = client.docmd(b64encode(answers.pop(0).encode()).decode())
    if code >= 500:
        raise server.login_refused(said)
    _expect(235, (code, said))


def _options(client: smtplib.SMTP, server: Server, raw: bytes) -> list[str]:
    options = [f"SIZE={len(raw)}"] if client.has_extn("size") else []
    if raw.isascii():
        return options
    if not client.has_extn("smtputf8"):
        text = _("%(host)s cannot deliver to an address with accents before the @ (it lacks SMTPUTF8).")
        raise ServerError(text % {"host": server.host})
    return [*options, "SMTPUTF8", "BODY=8BITMIME"]


def _commit(client: smtplib.SMTP, server: Server) -> None:
    assert client.sock is not None
    try:
        client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.sock.settimeout(FINAL_ANSWER_PATIENCE * settings.MAILROOM_MAIL_TIMEOUT)
        code, answer = client.docmd(".")
    except OSError:
        code, answer = 0, b""
    if 400 <= code < 600:
        raise _refusal(server, code, answer)
    if not 200 <= code < 300:
        text = _("The whole mail went to %(host)s, which never confirmed it. It may or may not have arrived.")
        raise UncertainError(text % {"host": server.host})


def _expect(wanted: int, reply: tuple[int, bytes]) -> None:
    if reply[0] != wanted:
        raise smtplib.SMTPResponseException(*reply)


def _refusal(server: Server, code: int, answer: bytes | str, *, recipient: str = "") -> ServerError:
    values = {"host": server.host, "answer": f"{code} {quote(answer)}", "address": recipient}
    if recipient:
        text = _("%(host)s refused the address %(address)s: %(answer)s") % values
    else:
        text = _("%(host)s answered: %(answer)s") % values
    return ServerError(text) if code >= 500 and not QUOTA.search(quote(answer)) else TemporaryError(text)
