"""The bearer token that admits a client over HTTP, and the ticket that marks a call as a worker's."""

from django.conf import settings
from django.core import signing
from django.utils.crypto import salted_hmac

TICKET_KEY = "mailroom/ticket"
_SALT = "mailroom.mcp.ticket"


def bearer_token() -> str:
    """Unless one is set, it is derived from the secret key, so every machine of the shop knows it."""
    return (
        settings.MAILROOM_MCP_TOKEN or salted_hmac("mailroom.mcp.token", "", algorithm="sha256").hexdigest()
    )


def ticket(reference: str) -> str:
    """Says which mail a call is made for. An outside client has the token, but cannot sign this."""
    return signing.Signer(salt=_SALT).sign(reference)


def reference_in(given: object) -> str:
    """Raises `signing.BadSignature` for a ticket that no worker of this shop signed."""
    return signing.Signer(salt=_SALT).unsign(str(given))
