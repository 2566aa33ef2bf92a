from argparse import ArgumentParser
from datetime import UTC
from typing import Any

from config.commands import MailroomCommand
from config.errors import MailroomError
from knowledge.text import storable
from triage.mail import sources
from triage.mail.limits import UnreadableMailError
from triage.mail.parse import ParsedMail, parse


class Command(MailroomCommand):
    help = "Print how each mail is read, as one JSON object a line. Nothing is stored."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="FILE", help=".eml, mbox, Maildir or a folder")
        parser.add_argument("--json", action="store_true", help="accepted for symmetry: the output is JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        problems = 0
        for path in options["paths"]:
            try:
                problems += sum(not self._inspect(label, raw) for label, raw in sources.mails_in(path))
            except MailroomError as error:
                self.stderr.write(str(error))
                problems += 1
        if problems:
            raise MailroomError(f"{problems} could not be read.")

    def _inspect(self, label: str, raw: bytes) -> bool:
        label = storable(label)
        try:
            self.write_json({"file": label, **_row(parse(raw))})
        except UnreadableMailError as error:
            self.write_json({"file": label, "error": str(error)})
            self.stderr.write(f"{label}: {error}")
            return False
        return True


def _row(mail: ParsedMail) -> dict[str, object]:
    return {
        "message_id": mail.message_id or None,
        "in_reply_to": mail.in_reply_to or None,
        "date": mail.date.astimezone(UTC).isoformat().replace("+00:00", "Z") if mail.date else None,
        "from_name": mail.from_name,
        "from_address": mail.from_address,
        "reply_to": mail.reply_to,
        "subject": mail.subject,
        "machine": mail.machine,
        "attachments": [file.filename for file in mail.attachments],
        "text": mail.text,
    }
