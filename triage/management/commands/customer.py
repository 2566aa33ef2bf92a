from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.template.defaultfilters import pluralize

from config.commands import MailroomCommand, output_path
from config.errors import MailroomError
from triage.operating import customers


class Command(MailroomCommand):
    help = "Exports or erases everything held about one customer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        export = verbs.add_parser("export", help="write their mail and records to a zip file")
        erase = verbs.add_parser("erase", help="delete them for good")
        for verb in (export, erase):
            verb.add_argument("address")
        export.add_argument("file")
        erase.add_argument("--yes", action="store_true", help="do it, rather than say what would go")

    def handle(self, *args: Any, verb: str, address: str, **options: Any) -> None:
        try:
            validate_email(address)
        except ValidationError:
            raise MailroomError(f"“{address}” is not an e-mail address.") from None
        count = customers.count_messages(address)
        what = f"{count} message{pluralize(count)} of {address}, with their drafts, meetings and lessons"
        if verb == "export":
            customers.export(address, output_path(options["file"]))
            self.stdout.write(f"Wrote {what} to {options['file']}.")
        elif options["yes"]:
            customers.erase(address)
            self.stdout.write(f"Erased {what}. The mail server and older backups still have their copies.")
        else:
            raise MailroomError(f"This would erase {what}, for good. Add --yes to do it.")
