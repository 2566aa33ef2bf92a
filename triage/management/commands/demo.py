from config.processes import in_a_child
from triage import sample
from triage.accounts import members
from triage.management.commands import up


class Command(up.Command):
    help = "Runs Mailroom in a home of its own (MAILROOM_HOME/demo), with a sample shop and mail."

    def prepare(self) -> None:
        in_a_child(sample.load)

    def login(self) -> tuple[str, str]:
        # Nothing here is worth keeping a password for, so every start prints a new one.
        return members.create_first_owner() or members.new_password(members.FIRST_OWNER)
