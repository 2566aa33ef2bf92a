from argparse import ArgumentParser
from typing import Any

from config.commands import MailroomCommand, output_path
from triage.operating import backups


class Command(MailroomCommand):
    help = "Writes everything to one file and prints its path. It holds the secret key: keep it private."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", nargs="?", help="a file or folder (MAILROOM_HOME/backups)")

    def handle(self, *args: Any, target: str | None, **options: Any) -> None:
        self.stdout.write(str(backups.create(None if target is None else output_path(target))))
