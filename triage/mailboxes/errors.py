"""What can go wrong with a mail server, in words that name the cause."""

import socket
import ssl

from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.text import storable


class ServerError(MailroomError):
    """The server did not do it, and will not until someone changes something."""


class LoginError(ServerError):
    """The user name, password or token was refused."""


class TemporaryError(ServerError):
    """The server did not do it, but may later."""


class UncertainError(MailroomError):
    """The whole mail went out and no answer came back."""


def quote(answer: bytes | str) -> str:
    """A server's own words, fit for one line of a page."""
    text = answer.decode(errors="replace") if isinstance(answer, bytes) else answer
    return " ".join(storable(text).split())[:500]


def network_error(error: BaseException, host: str, port: int) -> ServerError:
    # smtplib and imaplib wrap the socket's error in one of their own.
    if isinstance(error.__context__, TimeoutError):
        error = error.__context__
    values = {"host": host, "port": port, "detail": quote(getattr(error, "strerror", None) or str(error))}
    match error:
        case ssl.SSLCertVerificationError():
            text = _(
                "The certificate of %(host)s cannot be trusted: %(detail)s. Check the server's name; "
                "if it has a private certificate, give its certificate authority."
            )
            return ServerError(text % (values | {"detail": error.verify_message.rstrip(".")}))
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE" | "UNKNOWN_PROTOCOL"):
            return ServerError(_("%(host)s does not speak TLS on port %(port)s. Try STARTTLS.") % values)
        case socket.gaierror():
            text = _("No server called %(host)s was found. Check its spelling, and this machine's network.")
        case ConnectionRefusedError():
            text = _("%(host)s refused the connection on port %(port)s. Check the port.")
        case TimeoutError():
            text = _(
                "%(host)s did not answer in time on port %(port)s. "
                "It may be busy, blocked by a firewall, or expect TLS on that port."
            )
        case _:
            text = _("The connection to %(host)s on port %(port)s broke: %(detail)s")
    return TemporaryError(text % values)
