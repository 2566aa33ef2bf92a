import math
import signal
from typing import Any

from config.commands import MailroomCommand
from triage import clock


class Command(MailroomCommand):
    help = "Ends undo delays and wakes dropped work. `up` does so too; several may run at once."

    def handle(self, *args: Any, **options: Any) -> None:
        # It keeps nothing that matters, so it can stop anywhere.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        clock.Clock().run_for(math.inf)
