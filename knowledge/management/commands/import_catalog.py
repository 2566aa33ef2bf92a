from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from config.commands import MailroomCommand
from knowledge.catalogue.importing import Report, import_file

SHOWN = 20


class Command(MailroomCommand):
    help = "Import products from a CSV, TSV or xlsx file. Nothing changes unless every row is right."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--dry-run", action="store_true", help="show what would change, and change nothing"
        )
        parser.add_argument("--json", action="store_true", help="print each product as a line of JSON")
        parser.add_argument(
            "--retire-missing", action="store_true", help="retire products that the file lacks"
        )
        parser.add_argument("--decimal-mark", choices=".,", default="", help="settles numbers like 1.299")

    def handle(self, *args: Any, **options: Any) -> None:
        report = import_file(
            options["file"],
            dry_run=options["dry_run"],
            retire_missing=options["retire_missing"],
            decimal_mark=options["decimal_mark"],
        )
        for note in report.contents.notes[:SHOWN]:
            self.stderr.write(f"Left out. {note}")
        if options["json"]:
            for entry in report.contents.entries:
                self.write_json(entry.as_json())
        else:
            self._describe(report, dry_run=options["dry_run"])

    def _describe(self, report: Report, *, dry_run: bool) -> None:
        self.stdout.write(f"Columns used: {', '.join(report.contents.headers)}")
        for entry, before in report.changed[:SHOWN]:
            changes = (f"{name} {old} → {getattr(entry, name)}" for name, old in before.items())
            self.stdout.write(f"{entry.sku}: {', '.join(changes)}")
        self.stdout.write(report.summary())
        if report.missing and not report.retired:
            examples = ", ".join(list(report.missing)[:5])
            self.stdout.write(
                f"{len(report.missing)} not in the file ({examples}); --retire-missing retires them."
            )
        if dry_run:
            self.stdout.write("Dry run: nothing was changed.")
