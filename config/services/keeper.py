"""Runs one private server for as long as it has users, and restarts it when it dies.

It is a process of its own, so that the server outlives whichever command started it and still
stops when the last user is killed. See `lease` for the other side of the two lock files.
"""

import fcntl
import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypedDict

import psutil

STOP_SECONDS = 30


class Launch(TypedDict):
    command: list[str]
    cwd: str
    user: int | None
    group: int | None


def try_lock(file: IO[Any]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _stop(server: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        # For Postgres SIGINT is the fast shutdown; SIGTERM would wait for every client to leave.
        server.send_signal(signal.SIGINT)
        try:
            server.wait(STOP_SECONDS)
        except psutil.TimeoutExpired:
            server.kill()


def _stop_orphan(record: Path) -> None:
    """A keeper that was killed leaves its server running."""
    with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess):
        pid, born = json.loads(record.read_text())
        if (process := psutil.Process(pid)).create_time() == born:
            _stop(process)


def _start(launch: Launch, record: Path) -> psutil.Popen:
    server = psutil.Popen(
        launch["command"],
        cwd=launch["cwd"],
        user=launch["user"],
        group=launch["group"],
        extra_groups=None if launch["user"] is None else [],
        stdin=subprocess.DEVNULL,
    )
    # A full disk must not end the keeper: the server says more clearly what is wrong.
    with suppress(OSError, psutil.NoSuchProcess):
        record.write_text(json.dumps([server.pid, server.create_time()]))
    return server


def keep(stem: Path, launch: Launch) -> None:
    # Closed in reverse order, so a user who was waiting on `users` finds no keeper and starts one.
    with stem.with_suffix(".users").open("a") as users, stem.with_suffix(".keeper").open("a") as keeper:
        if not try_lock(keeper):
            return
        record = stem.with_suffix(".pid")
        _stop_orphan(record)
        server = _start(launch, record)
        while not try_lock(users):
            time.sleep(0.1)
            if server.poll() is not None:
                time.sleep(1)
                server = _start(launch, record)
        _stop(server)
        record.unlink(missing_ok=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    keep(Path(sys.argv[1]), json.loads(sys.argv[2]))
