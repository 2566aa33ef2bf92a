"""How much mail Mailroom agrees to read."""

from django.utils.translation import gettext_noop

from config.errors import MailroomError

MAX_BYTES = 50 * 1024 * 1024
MAX_PARTS = 1000
MAX_DEPTH = 50
MAX_HEADER_BYTES = 1024 * 1024  # of all parts together

# Past these a mail is still accepted, and the rest stays in its raw bytes only.
MAX_TEXT = 1_000_000
MAX_HTML = 3_000_000
MAX_FIELD = 32_000

TOO_LARGE = gettext_noop("The mail is larger than the limit of %(most)s MB.") % {"most": MAX_BYTES // 2**20}
TOO_MANY_PARTS = gettext_noop("The mail has more parts than the limit of %(most)s.") % {
    "most": f"{MAX_PARTS:,}"
}
TOO_DEEP = gettext_noop("The mail's parts are nested deeper than the limit of %(most)s levels.") % {
    "most": MAX_DEPTH
}
HEADERS_TOO_LARGE = gettext_noop("The mail's headers are larger than the limit of %(most)s MB.") % {
    "most": MAX_HEADER_BYTES // 2**20
}


class UnreadableMailError(MailroomError):
    """The bytes are not a mail, or are past a limit."""
