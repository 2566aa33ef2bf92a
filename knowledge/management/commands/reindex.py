from typing import Any

from django.core.management.base import CommandParser

from config.commands import MailroomCommand
from knowledge.documents import library


class Command(MailroomCommand):
    help = "Adds documents, then brings the search index up to date."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", metavar="PATH", help="a file, a folder or a web address")
        parser.add_argument(
            "--full", action="store_true", help="build a new index, and switch when it is whole"
        )

    def handle(self, *args: Any, paths: list[str], full: bool, **options: Any) -> None:
        from knowledge.documents import terminal

        report = library.Report()
        if paths:
            library.add_paths(paths, report)
        else:
            library.reread_files(report)
        terminal.update_index(report, self.stdout, full=full)
