"""How a process that `up` started shows that it is not hung, and notices that `up` has gone."""

import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

FILE_VARIABLE = "MAILROOM_PULSE_FILE"
PARENT_VARIABLE = "MAILROOM_SUPERVISOR_PID"


def beat() -> None:
    if file := os.environ.get(FILE_VARIABLE):
        with suppress(OSError):
            Path(file).touch()


def follow_supervisor() -> None:
    """When `up` is killed outright, its processes must not go on working unseen."""
    if supervisor := os.environ.pop(PARENT_VARIABLE, None):
        threading.Thread(target=_end_with, args=[int(supervisor)], daemon=True).start()


def _end_with(supervisor: int) -> None:
    while os.getppid() == supervisor:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)
