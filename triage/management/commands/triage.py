from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from config.commands import MailroomCommand
from config.errors import MailroomError
from triage import intake, outcomes, runs
from triage.mail.sources import mails_in
from triage.mailboxes.fetching import catch_up
from triage.management.terminal import as_text


class Command(MailroomCommand):
    help = "Stores each mail and runs the agents on it here and now, until it ends or waits for approval."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".eml, mbox or Maildir")
        parser.add_argument("--json", action="store_true", help="print one JSON object a mail")

    def handle(self, *args: Any, paths: list[Path], json: bool, **options: Any) -> None:
        problems = []
        for path in paths:
            try:
                for label, raw in mails_in(path):
                    self._triage(label, raw, as_json=json)
            except MailroomError as error:
                problems.append(str(error))
        if problems:
            raise MailroomError("\n".join(problems))

    def _triage(self, label: str, raw: bytes, *, as_json: bool) -> None:
        message, _new = intake.receive(raw, source=label, enqueue=False)
        if conversation := message.conversation:
            catch_up(conversation.mailbox)
            runs.read_mail(conversation.pk)
        outcome = outcomes.of_message(message, file=label)
        if as_json:
            self.write_json(outcome)
        else:
            self.stdout.write(as_text(outcome, conversation, with_draft=True))
