from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from config.commands import MailroomCommand
from config.errors import MailroomError
from triage.api import tokens
from triage.models import ApiToken


class Command(MailroomCommand):
    help = "Make, list or revoke API tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new token, once")
        create.add_argument("user", help="the user name whose role the token has")
        create.add_argument("--name", default="Command line", help="the program that will use it")
        actions.add_parser("list")
        actions.add_parser("revoke").add_argument("id", type=int)

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "create":
            self.stdout.write(tokens.issue(ApiToken(user=_user(options["user"]), name=options["name"][:100])))
        elif action == "list":
            for token in ApiToken.objects.select_related("user").order_by("pk"):
                self.stdout.write(f"{token.pk}\t{token.hint}…\t{token.user}\t{token.name}")
        elif ApiToken.objects.filter(pk=options["id"]).delete()[0]:
            self.stdout.write("Revoked.")
        else:
            raise MailroomError(f"There is no token {options['id']}. See `mailroom api_token list`.")


def _user(name: str) -> User:
    active = User.objects.filter(is_active=True)
    if user := active.filter(username=name).first():
        return user
    known = ", ".join(active.order_by("username").values_list("username", flat=True))
    advice = f"The users are: {known}." if known else "`mailroom up` creates the first."
    raise MailroomError(f"There is no active user named “{name}”. {advice}")
