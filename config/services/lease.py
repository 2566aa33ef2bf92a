"""A process's claim on a private server.

Every user holds a shared lock on `NAME.users`, which the system drops however the user ends. The
keeper holds `NAME.keeper`, and stops the server once it can lock `NAME.users` for itself.
"""

import atexit
import fcntl
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

from config import home
from config.errors import MailroomError
from config.services.keeper import STOP_SECONDS, Launch, try_lock

START_SECONDS = 90


def private_folder(name: str) -> Path:
    folder = home.home() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


class Lease:
    def __init__(self, name: str, *, launch: Callable[[], Launch], ready: Callable[[], bool]) -> None:
        self.name, self._launch, self._ready = name, launch, ready
        self._claim: IO[str] | None = None
        self._mutex = threading.Lock()

    @property
    def held(self) -> bool:
        return self._claim is not None

    def acquire(self) -> None:
        """Return once the server answers, starting it if need be. Safe to repeat."""
        with self._mutex:
            if self._claim is None:
                self._stem = private_folder("run") / self.name
                self._claim = self._stem.with_suffix(".users").open("a")
                fcntl.flock(self._claim, fcntl.LOCK_SH)
                atexit.register(self._release, os.getpid())
            deadline = time.monotonic() + START_SECONDS
            while not (self._locked(".keeper") and self._ready()):
                if time.monotonic() > deadline:
                    last_lines = "\n".join(self._log().read_text(errors="replace").splitlines()[-5:])
                    raise MailroomError(f"{self.name} did not start. {self._log()} ends with:\n{last_lines}")
                if self._start_keeper():
                    deadline = min(deadline, time.monotonic()) + START_SECONDS
                time.sleep(0.05)

    def revive(self) -> None:
        """Replace a keeper that was killed, without waiting for the server."""
        with self._mutex:
            if self.held:
                self._start_keeper()

    def _start_keeper(self) -> bool:
        # One starter at a time, or two first commands would both create the data folder.
        with self._stem.with_suffix(".start").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if self._locked(".keeper"):
                return False
            arguments = [str(self._stem), json.dumps(self._launch())]
            with self._log().open("a") as log:
                keeper = subprocess.Popen(
                    [sys.executable, "-P", "-m", "config.services.keeper", *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,  # Ctrl-C is for the command, which still needs its server
                )
            while keeper.poll() is None and not self._locked(".keeper"):
                time.sleep(0.05)
            if keeper.returncode:
                raise MailroomError(f"{self.name} could not be started; see {self._log()}.")
            return True

    def _log(self) -> Path:
        return private_folder("logs") / f"{self.name}.log"

    def _locked(self, suffix: str) -> bool:
        try:
            with self._stem.with_suffix(suffix).open() as file:
                return not try_lock(file)
        except FileNotFoundError:
            return False

    def _release(self, owner: int) -> None:
        """The last user waits for the server to stop, so the home can be moved or deleted at once."""
        if self._claim is None or os.getpid() != owner:
            return
        self._claim.close()
        self._claim = None
        deadline = time.monotonic() + STOP_SECONDS
        while self._locked(".keeper") and not self._other_users() and time.monotonic() < deadline:
            time.sleep(0.03)

    def _other_users(self) -> bool:
        with self._stem.with_suffix(".users").open() as file:
            if try_lock(file):
                return False
            try:
                # Users share the lock; only a keeper that is stopping holds it alone.
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            return True
