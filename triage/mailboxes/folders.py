"""Reads one IMAP folder from where its cursor stands.

The cursor moves only after a mail is stored, and intake knows a mail that it has seen before, so a
crash or a renumbered folder costs a second download and nothing else.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.message import Message as Headers
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from triage import intake, outbox
from triage.mail import limits
from triage.mail.system import is_notice
from triage.mailboxes import imap
from triage.models import FolderCursor, Mailbox, Message, Outgoing

BATCH = 100
MOST_FAILURES = 10
# Reading everything again after a renumbering would bring back mail that has been pruned or erased.
REREAD = timedelta(days=7)


class Folder:
    def __init__(self, client: IMAPClient, mailbox: Mailbox, name: str, *, sent: bool) -> None:
        self.client, self.mailbox, self.name, self.sent = client, mailbox, name, sent
        self.state = imap.examine(client, name)
        self.cursor = self._cursor()

    def new_mail(self) -> Iterator[Message]:
        """Stores each mail that has not been read before, oldest first."""
        uids = self._unread_uids()
        for start in range(0, len(uids), BATCH):
            batch = uids[start : start + BATCH]
            outlines = self.client.fetch(batch, ["RFC822.SIZE", "INTERNALDATE"])
            for uid in batch:
                # A mail that is missing from an answer was deleted or moved meanwhile.
                message = self._take(uid, outlines[uid]) if uid in outlines else None
                self._advance(uid)
                if message:
                    yield message
        self._advance(self.cursor.backlog_end)

    def _cursor(self) -> FolderCursor:
        mailbox, now = self.mailbox, timezone.now()
        account = f"{mailbox.username or mailbox.address} {mailbox.imap_host}"
        numbering = f"{account} {self.name} {self.state[b'UIDVALIDITY']}"
        known = mailbox.cursors.filter(sent=self.sent).first()
        if known and known.numbering == numbering:
            return known
        if known:
            floor = mailbox.fetched_at - REREAD if mailbox.fetched_at else known.fetch_since
            fetch_since, draft_since = max(known.fetch_since, floor), max(known.draft_since, floor)
        else:
            fetch_since = now - timedelta(days=max(mailbox.history_days, mailbox.draft_days))
            draft_since = now - timedelta(days=mailbox.draft_days)
        start = {
            "numbering": numbering,
            "last_uid": 0,
            "failures": 0,
            "backlog_end": self._last_uid(),
            "fetch_since": fetch_since,
            "draft_since": draft_since,
        }
        return mailbox.cursors.update_or_create(sent=self.sent, defaults=start)[0]

    def _last_uid(self) -> int:
        if next_uid := self.state.get(b"UIDNEXT"):
            return int(next_uid) - 1
        return int(max(self.client.search(["UID", "*"]), default=0)) if self.state[b"EXISTS"] else 0

    def _unread_uids(self) -> list[int]:
        cursor, last = self.cursor, self._last_uid()
        uids = []
        if cursor.last_uid < cursor.backlog_end:
            # SINCE counts whole days in the server's time zone.
            since = (cursor.fetch_since - timedelta(days=1)).date()
            uids += self.client.search(["UID", f"{cursor.last_uid + 1}:{cursor.backlog_end}", "SINCE", since])
        if (seen := max(cursor.last_uid, cursor.backlog_end)) < last:
            uids += self.client.search(["UID", f"{seen + 1}:{last}"])
        return sorted(uids)

    def _take(self, uid: int, outline: dict[bytes, Any]) -> Message | None:
        in_backlog = uid <= self.cursor.backlog_end
        arrived = (outline.get(b"INTERNALDATE") or timezone.now()).astimezone(UTC)
        if in_backlog and arrived < self.cursor.fetch_since.replace(microsecond=0):
            return None
        raw, refusal = self._download(uid, outline.get(b"RFC822.SIZE") or 0)
        if raw is None:
            return None
        headers = BytesHeaderParser().parsebytes(raw[: limits.MAX_HEADER_BYTES])
        if is_notice(str(headers.get("Message-ID", ""))):
            return None
        # A move to another server can give old mail today's arrival time. Past the backlog nothing is
        # history: an old mail that turns up there was put there by a person, out of Spam for instance.
        history = in_backlog and _earliest(arrived, headers) < self.cursor.draft_since.replace(microsecond=0)
        source = f"{self.mailbox.address}/{self.name}"
        if refusal and not (self.sent or history):
            return intake.refuse(raw, refusal, source=source, mailbox=self.mailbox)
        message, _is_new = intake.receive(
            raw, source=source, mailbox=self.mailbox, ours=self.sent, history=history, enqueue=False
        )
        if self.sent:
            # The server's own copy proves that it took the mail.
            for outgoing in Outgoing.objects.filter(sent_message=message, state=Outgoing.State.UNCERTAIN):
                outbox.mark_sent(outgoing, user=None)
        return message

    def _download(self, uid: int, size: int) -> tuple[bytes | None, str]:
        """The mail, or else its headers and the reason."""
        if self.cursor.failures >= MOST_FAILURES:
            reason = _("The server failed %(count)s times to hand over this mail. Read it in the mailbox.")
            return self._stand_in(uid), reason % {"count": MOST_FAILURES}
        try:
            if size > limits.MAX_BYTES:
                return self._fetch(uid, "HEADER"), limits.TOO_LARGE
            return self._fetch(uid, ""), ""
        except (OSError, IMAPClientError):
            self._save(failures=self.cursor.failures + 1)
            raise

    def _stand_in(self, uid: int) -> bytes | None:
        """One damaged mail must not hold up all the mail behind it."""
        if self.cursor.failures > MOST_FAILURES:
            return f"Subject: UID {uid}\r\nX-Folder: {self.cursor.numbering}\r\n\r\n".encode()
        self._save(failures=self.cursor.failures + 1)
        return self._fetch(uid, "HEADER")

    def _fetch(self, uid: int, section: str) -> bytes | None:
        answer = self.client.fetch([uid], [f"BODY.PEEK[{section}]"])
        content: bytes | None = answer.get(uid, {}).get(f"BODY[{section}]".encode())
        if content is None and self.client.search(["UID", str(uid)]):
            raise IMAPClientError(f"No content for UID {uid}")
        return content

    def _advance(self, uid: int) -> None:
        if uid > self.cursor.last_uid:
            self._save(last_uid=uid, failures=0)

    def _save(self, **values: int) -> None:
        FolderCursor.objects.filter(pk=self.cursor.pk, numbering=self.cursor.numbering).update(**values)
        vars(self.cursor).update(values)


def _earliest(arrived: datetime, headers: Headers) -> datetime:
    try:
        written = parsedate_to_datetime(str(headers.get("Date", "")))
        return min(arrived, written.replace(tzinfo=written.tzinfo or UTC))
    except (ValueError, OverflowError):
        return arrived
