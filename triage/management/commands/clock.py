import logging
import signal
import time
from typing import Any

from django.db import DatabaseError, InterfaceError, connection

from config.commands import MailroomCommand
from config.models import Heartbeat
from triage import clock

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
SWEEP_SECONDS = 3


class Command(MailroomCommand):
    help = "Ends undo delays and wakes dropped work. `up` runs it; several may run at once."

    def handle(self, *args: Any, **options: Any) -> None:
        # It keeps nothing that matters, so it can stop anywhere.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        next_sweep = 0.0
        while True:
            try:
                if time.monotonic() >= next_sweep:
                    next_sweep = time.monotonic() + SWEEP_SECONDS
                    Heartbeat.record("clock")
                    clock.sweep()
                clock.tick()
            except (DatabaseError, InterfaceError) as error:
                logger.warning("The database is not answering: %s", str(error).splitlines()[0])
                connection.close()
                time.sleep(1)
            time.sleep(TICK_SECONDS)
