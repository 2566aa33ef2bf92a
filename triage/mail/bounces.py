"""Recognises a bounce, with or without a standard report, and reads which mail failed and why.

flufl.bounce was considered. It finds addresses in mail that is already known to be a bounce, and so
would also find them in one that a customer pasted; it gives neither the Message-ID nor the reason.
"""

import re
from dataclasses import dataclass

from triage.mail import senders
from triage.mail.headers import Address, Headers, addresses_in
from triage.mail.mime import Part
from triage.mail.senders import Sender
from triage.mail.vocabulary import folded, pattern

_STATUS_TYPES = ("message/delivery-status", "message/global-delivery-status")
_DAEMON = re.compile(r"mail(?:er)?[-_. ]?daemon|^mdaemon\b|^daemon$|^mail-?delivery|^mmdf$")
_SERVER = re.compile(
    r"^(?:post[-_.]?(?:master|office)|microsoftexchange[0-9a-f]{32}|bounces?$|ndr$)"
    r"|mail (?:delivery|administrator|system|server|router)|system ?administrator|mail deliver"
)
_FAILURE_FIELDS = ("x-failed-recipients", "x-ms-exchange-message-is-ndr", "x-mdaemon-dsn", "x-nonspam-bounce")
# A bare 550 may be a price, so it counts only ahead of a server's words.
_SMTP_ERROR = re.compile(
    r"(?<![\w.$,-])(?:[45]\d\d[ -]#?[45]\.\d{1,3}\.\d{1,3}|#[45]\.\d\.\d{1,3}"
    r"|(?:42|45|55)\d[ :-]{1,3}(?:<|\S{1,64}@|user|unknown|no such|mailbox|requested|recipient"
    r"|relay|sorry|invalid|message|host|delivery error|access denied|transaction failed|rejected|quota))",
    re.I,
)
_REPORT_IN_TEXT = re.compile(
    r"^(?:final|original)-recipient: ?rfc822|\"notificationtype\": ?\"bounce\"", re.M
)
_MESSAGE_ID = re.compile(
    r"^[> \t]{0,9}(?:x-original-|original-)?message-id:\s{0,9}(<[^<>\s]{1,900}>)", re.I | re.M
)
_ACTION = re.compile(r"^action: ?(\w+)", re.I | re.M)
_READ = 20_000
_MAX_REASON = 300


@dataclass(frozen=True)
class Bounce:
    message_ids: list[str]  # candidates for the mail that failed
    reason: str
    delayed: bool  # only a warning: the server is still trying


def is_daemon(author: Address) -> bool:
    return bool(_DAEMON.search(author.local) or _DAEMON.search(author.name.lower()))


def from_server(headers: Headers, author: Address) -> bool:
    return_path = headers.plain("return-path").lower()
    return bool(
        is_daemon(author)
        or _SERVER.search(author.local)
        or _SERVER.search(author.name.lower())
        or return_path == "<>"
        or return_path.lstrip("<").startswith("mailer-daemon")
        or headers.plain("from").endswith("<>")
    )


def reports_success(root: Part) -> bool:
    actions = _actions(_report(root))
    return bool(actions) and actions <= {"delivered", "deliverable", "relayed", "expanded"}


def is_bounce(root: Part, title: str, text: str, sender: Sender, *, by_hand: bool) -> bool:
    """`title` is the folded subject; `by_hand` means that it is a reply or forward, not from a server."""
    headers, author = root.headers, sender.author
    if root.parameters.get("report-type", "").lower().endswith("delivery-status"):
        return True
    if any(name in headers for name in _FAILURE_FIELDS):
        return True
    if by_hand:
        return False
    start = folded(text[:_READ])
    subject_says = bool(pattern(r"<<bounce_subject>>").search(title))
    text_says = bool(pattern(r"<<bounce_text>>").search(" ".join(start[:3000].split())))
    has_error = bool(_SMTP_ERROR.search(start) or _REPORT_IN_TEXT.search(start))
    has_report = any(part.content_type in _STATUS_TYPES for part in root.walk())
    if sender.relayed and not (subject_says and has_error):
        return False
    automatic = headers.keyword("auto-submitted").startswith("auto")
    if is_daemon(author):
        # Some servers send their users' out-of-office replies under this name.
        return (
            subject_says or text_says or has_error or has_report or not pattern("<<away_text>>").search(start)
        )
    if from_server(headers, author):
        returned = author.local.startswith("post") and any(
            part.content_type.startswith("message/") for part in root.walk()
        )
        return subject_says or text_says or has_error or has_report or returned
    if has_report:
        return subject_says or automatic or senders.is_unattended(author)
    if automatic or senders.is_unattended(author) or not author.address:
        # A carrier's "delivery failed" is about a parcel.
        return (has_error and (subject_says or text_says)) or (subject_says and text_says)
    # From an ordinary address, it takes a server's words with none of a person's ahead of them.
    opening = " ".join(start[:300].split())
    if not subject_says or "?" in opening:
        return False
    if pattern(r"\W{0,80}<<bounce_opening>>").match(opening):
        return True
    return text_says and "@" in start and not pattern(r"\b<<personal>>\b").search(opening)


def read(root: Part, subject: str, text: str) -> Bounce:
    report = _report(root)
    quoted = [part.text(_READ) for part in root.walk() if part.content_type.startswith(("message/", "text/"))]
    ids = [match for source in quoted[:10] for match in _MESSAGE_ID.findall(source)[:1]]
    ids = ids or root.headers.message_ids("in-reply-to") or root.headers.message_ids("references")[-1:]
    # Some servers name the failed mail in the bounce's own headers only, and quote an older one.
    ids += root.headers.message_ids("x-original-message-id") + root.headers.message_ids("in-reply-to")
    if actions := _actions(report):
        delayed = "delayed" in actions and "failed" not in actions
    else:
        delayed = bool(pattern(r"<<delay>>").search(" ".join(folded(f"{subject} {text[:700]}").split())))
    reason = " ".join((_reason(report, text[:_READ]) or subject).split())[:_MAX_REASON]
    if failed := _failed_recipient(root.headers, report):
        reason = reason if failed in reason.lower() else f"{failed}: {reason}"
    return Bounce(list(dict.fromkeys(ids)), reason, delayed)


def _report(root: Part) -> str:
    return next((part.text(_READ) for part in root.walk() if part.content_type in _STATUS_TYPES), "")


def _actions(report: str) -> set[str]:
    return {action.lower() for action in _ACTION.findall(report)}


def _failed_recipient(headers: Headers, report: str) -> str:
    blocks = (block for block in report.split("\n\n") if "failed" in _actions(block))
    named = [line for block in blocks for line in re.findall(r"^final-recipient:(.*)", block, re.I | re.M)]
    return next(iter(addresses_in(" ".join([*named, headers.plain("x-failed-recipients")]))), "")


def _reason(report: str, text: str) -> str:
    if diagnosis := re.search(r"^diagnostic-code: ?(?:[\w-]+;)?(.+(?:\n[ \t].+)*)", report, re.I | re.M):
        return diagnosis[1]
    if error := _SMTP_ERROR.search(text):
        start = text.rfind("\n", 0, error.start()) + 1 if error[0].startswith("#") else error.start()
        return re.split(r"\n(?![ \t]|[45]\d\d)", text[start:], maxsplit=1)[0]
    explanation = next(
        (line for line in text.split("\n") if pattern("<<bounce_cause>>").search(folded(line))), ""
    )
    status = re.search(r"^status: ?\S+", report, re.I | re.M)
    return explanation or (status[0] if status else "")
