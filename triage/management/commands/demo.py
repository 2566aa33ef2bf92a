from triage import accounts, sample
from triage.management.commands import up


class Command(up.Command):
    help = "Runs Mailroom in a home of its own (MAILROOM_HOME/demo), with a sample shop and mail."

    def prepare(self) -> None:
        sample.load()

    def login(self) -> tuple[str, str]:
        # Nothing here is worth keeping a password for, so every start prints a new one.
        return accounts.create_first_owner() or accounts.new_password(accounts.FIRST_OWNER)
