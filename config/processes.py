"""Keeps a set of `mailroom` commands running: restarts one that dies or hangs, and stops them all."""

import logging
import multiprocessing
import os
import signal
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import django
from django.db import connections

from config import children, pulse
from config.services.lease import private_folder

logger = logging.getLogger(__name__)

STARTING_SECONDS = 120
HUNG_SECONDS = 35
DRAIN_SECONDS = 20
LONGEST_PAUSE = 10


@dataclass
class Process:
    name: str
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    # Forked, where that is safe. Not for one whose environment changes the settings.
    shares_memory: bool = False
    # For a process that cannot beat its own pulse.
    answers: Callable[[], bool] | None = None

    def __post_init__(self) -> None:
        self._popen: subprocess.Popen[bytes] | children.Forked | None = None
        self._pulse: Path = private_folder("run") / f"{self.name}.pulse"
        self._started = self._restart_at = self._pause = self._last_sign = 0.0
        self._last_beat: int | None = None

    def start(self) -> None:
        self._pulse.unlink(missing_ok=True)
        supervised = {pulse.FILE_VARIABLE: str(self._pulse), pulse.PARENT_VARIABLE: str(os.getpid())}
        start = children.Forked if self.shares_memory and children.CAN_FORK else children.fresh
        self._popen = start(self.arguments, self.environment | supervised)
        self._started = self._last_sign = time.monotonic()
        self._last_beat = None

    @property
    def ready(self) -> bool:
        return self._popen is not None and self._last_beat is not None

    def watch(self) -> None:
        now = time.monotonic()
        if self._popen is None:
            if now >= self._restart_at:
                self.start()
            return
        if (status := self._popen.poll()) is not None:
            logger.warning("%s ended with status %s; restarting it", self.name, status)
        elif self._silent_for() > (HUNG_SECONDS if self.ready else STARTING_SECONDS):
            logger.warning("%s has hung; restarting it", self.name)
        else:
            return
        self.kill()
        # One that keeps failing at once is tried more slowly.
        self._pause = min(2 * self._pause + 0.5, LONGEST_PAUSE) if now - self._started < 30 else 0
        self._restart_at = now + self._pause

    def _silent_for(self) -> float:
        """By the monotonic clock, so that a laptop waking from sleep restarts nothing."""
        beat = self._last_beat
        if self.answers:
            beat = time.monotonic_ns() if self.answers() else beat
        else:
            with suppress(FileNotFoundError):
                beat = self._pulse.stat().st_mtime_ns
        if beat != self._last_beat:
            self._last_beat, self._last_sign = beat, time.monotonic()
        return time.monotonic() - self._last_sign

    def ask_to_stop(self) -> None:
        # The parent alone: django-q2 then finishes its tasks, where a signal to the group aborts them.
        if self._popen:
            self._popen.terminate()

    def wait(self, deadline: float) -> None:
        if self._popen:
            with suppress(subprocess.TimeoutExpired):
                self._popen.wait(max(0, deadline - time.monotonic()))

    def kill(self) -> None:
        if self._popen:
            self._popen.kill()  # it may not have its group yet
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, signal.SIGKILL)
            self._popen.wait()
            self._popen = None


def in_a_child(work: Callable[[], object]) -> None:
    """For work that loads a model, whose memory the supervisor would otherwise keep for good."""
    connections.close_all()
    # Not forked: macOS does not allow system libraries to be used after a bare fork.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), django.setup) as child:
        child.submit(work).result()


def supervise(
    processes: list[Process], *, each_round: Callable[[], None], when_ready: Callable[[], None]
) -> None:
    """Returns after Ctrl-C or SIGTERM, once everything has stopped."""
    stop_signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda received, _frame: stop_signals.append(received))
    announced = False
    try:
        while not stop_signals:
            each_round()
            for process in processes:
                process.watch()
            if not announced and all(process.ready for process in processes):
                announced = True
                when_ready()
            time.sleep(1 if announced else 0.2)
    finally:
        deadline = time.monotonic() + DRAIN_SECONDS
        for process in processes:
            process.ask_to_stop()
        for process in processes:
            process.wait(deadline)
            process.kill()
