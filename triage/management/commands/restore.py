import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from config.commands import MailroomCommand
from config.services import postgres
from triage.operating import backups, restoring


class Command(MailroomCommand):
    help = "Restores a backup into a new home, and rebuilds the search index."
    needs_database = False  # it must not be prepared under this home's own key first

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        backup = backups.read(file)
        postgres.start()
        restoring.check_empty()
        if backup.secret_key != settings.SECRET_KEY:
            restoring.adopt_key(backup)
            # Django and django-q2 have already read the other key.
            os.execv(sys.executable, [sys.executable, "-P", "-m", "config", "restore", str(file.resolve())])
        differing = restoring.adopt_settings(backup)
        restoring.restore(backup)
        if differing:
            self.stdout.write(f"Kept this home's own {', '.join(differing)}, which the backup set otherwise.")
        self.stdout.write("Before you approve a draft, check that it has not been answered since the backup.")
        self.stdout.write("The database is restored. Rebuilding the search index…")
        from knowledge.documents.library import Report
        from knowledge.documents.terminal import update_index

        update_index(Report(), self.stdout, full=True)
