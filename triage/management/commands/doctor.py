from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from config.commands import MailroomCommand
from config.errors import MailroomError
from triage.operating import doctor


class Command(MailroomCommand):
    help = "Checks each part of this installation, and says how to mend what is wrong."
    needs_database = False  # it is one of the things checked

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON object a check")

    def handle(self, *args: Any, json: bool, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING, "failed": self.style.ERROR}
        failed = []
        for result in doctor.examine():
            if json:
                self.write_json(asdict(result))
            else:
                self.stdout.write(
                    f"{styles[result.status](f'{result.status:8}')}{result.check:12}{result.detail}"
                )
            if result.status == "failed":
                failed.append(result.check)
        if failed:
            raise MailroomError(f"Failed: {', '.join(failed)}.")
