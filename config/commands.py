"""The base of every `mailroom` command."""

import json
import os
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from config.errors import MailroomError


class MailroomCommand(BaseCommand):
    # The checks import every page; `up` and `doctor` run them, so that other commands start fast.
    requires_system_checks: list[str] = []
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except MailroomError as error:
            raise CommandError(error) from error

    def write_json(self, row: object) -> None:
        self.stdout.write(json.dumps(row, ensure_ascii=False))
        self.stdout.flush()


def output_path(typed: str) -> Path:
    """Path drops a final slash, so the name of a missing folder would become a file's."""
    if typed.endswith(os.sep) and not Path(typed).is_dir():
        raise MailroomError(f"There is no folder {typed} to write to.")
    return Path(typed)
