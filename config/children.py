"""Two ways to start a `mailroom` command, each in a process group of its own.

So Ctrl-C does not abort its tasks, and whatever it leaves behind can be ended with it.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from config import cli, forking

# macOS does not allow system libraries to be used after a bare fork.
CAN_FORK = sys.platform == "linux"


def fresh(arguments: list[str], variables: Mapping[str, str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "config", *arguments],
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    )


class Forked:
    """It shares our loaded Django, which saves its memory, and so our settings. Otherwise like `Popen`."""

    def __init__(self, arguments: list[str], variables: Mapping[str, str]) -> None:
        forking.get_ready()
        self._process = multiprocessing.get_context("fork").Process(target=_run, args=(arguments, variables))
        self._process.start()
        self.terminate, self.kill = self._process.terminate, self._process.kill

    @property
    def pid(self) -> int:
        assert self._process.pid is not None
        return self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self, timeout: float | None = None) -> None:
        self._process.join(timeout)


def _run(arguments: list[str], variables: Mapping[str, str]) -> None:
    os.setsid()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    with suppress(OSError):
        Path("/proc/self/comm").write_text(arguments[0])  # its name in `top` and `ps -e`
    os.environ.update(variables)
    sys.argv[1:] = arguments
    cli.main()
