from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.db import reset_queries
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from config.commands import MailroomCommand
from config.errors import MailroomError
from triage import intake
from triage.mail import sources
from triage.models import Message


class Command(MailroomCommand):
    help = "Store .eml, mbox or Maildir mail and queue it for the workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help=".eml, mbox, Maildir or a folder")
        parser.add_argument("--history", action="store_true", help="keep the mail without drafting replies")

    def handle(self, *args: Any, **options: Any) -> None:
        self._counts: Counter[str] = Counter()
        self._console = Console(file=options.get("stderr"), stderr=True, markup=False, highlight=False)
        sizes = self._find(options["paths"])
        with Progress(*Progress.get_default_columns(), DownloadColumn(), console=self._console) as progress:
            task = progress.add_task("Importing", total=sum(sizes.values()))
            done = 0
            for file, size in sizes.items():
                self._import(file, partial(progress.advance, task), history=options["history"])
                done += size
                progress.update(task, completed=done)
        counts = self._counts
        self.stdout.write(
            f"{counts['new']} new, {counts['known']} already stored, {counts['failed']} could not be read."
        )
        if counts["failed"] or counts["bad path"]:
            raise MailroomError("Not everything could be read; the reasons are above.")

    def _find(self, paths: list[str]) -> dict[Path, int]:
        sizes: dict[Path, int] = {}
        for path in paths:
            try:
                sizes |= {file: file.stat().st_size for file in sources.files_in(path)}
            except (MailroomError, OSError) as error:
                self._report("bad path", str(error))
        return sizes

    def _import(self, file: Path, advance: Callable[[int], None], *, history: bool) -> None:
        try:
            for label, raw in sources.mails_in_file(file, advance):
                message, is_new = intake.receive(raw, source=label, history=history)
                if message.error and (is_new or message.status == Message.Status.FAILED):
                    self._report("failed", f"{label}: {message.error}")
                else:
                    self._counts["new" if is_new else "known"] += 1
                reset_queries()  # with DEBUG on, Django keeps every statement
        except MailroomError as error:
            self._report("bad path", str(error))

    def _report(self, kind: str, problem: str) -> None:
        self._counts[kind] += 1
        self._console.print(problem, soft_wrap=True, emoji=False)
