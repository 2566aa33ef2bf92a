import signal
from argparse import ArgumentParser
from threading import Event, Thread
from typing import Any

from config.commands import MailroomCommand
from config.errors import MailroomError
from triage.clock import Clock
from triage.mailboxes import fetcher
from triage.mailboxes.fetching import fetch_once


class Command(MailroomCommand):
    help = "Fetches new mail from every mailbox until it is stopped. `mailroom up` runs this for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="Catch up and exit.")
        parser.add_argument("--with-clock", action="store_true", help="Do the work of `mailroom clock` too.")

    def handle(self, *args: Any, once: bool, with_clock: bool, **options: Any) -> None:
        if once:
            self._catch_up()
            return
        stop = Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            # From another thread, because the signal may arrive while this one holds the event's lock.
            signal.signal(number, lambda *_: Thread(target=stop.set).start())
        fetcher.run(stop, pause=Clock().run_for if with_clock else stop.wait)

    def _catch_up(self) -> None:
        mailboxes, failures = fetcher.receiving_mailboxes(), []
        if not mailboxes:
            self.stdout.write("No mailbox is set up to fetch mail. Add one under Settings, Mailboxes.")
        for mailbox in mailboxes:
            try:
                count = fetch_once(mailbox)
                why = ", because a running fetcher has this mailbox" if count is None else ""
                self.stdout.write(f"{mailbox}: {count or 0} read{why}")
            except MailroomError as error:
                failures.append(f"{mailbox}: {error}")
        if failures:
            raise MailroomError("\n".join(failures))
