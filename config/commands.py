"""The base of every `mailroom` command."""

import json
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
