"""A home of its own, driven through the real `mailroom` command as a user would."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from email import message_from_bytes, policy
from pathlib import Path

import psutil

from config.services.chroma import free_port


def eventually(condition, *, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.2)
    return result


class Installation:
    def __init__(self, home: Path, **variables):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {**os.environ, "MAILROOM_HOME": str(home), **variables}
        self.command = [sys.executable, "-m", "config"]
        self.login = None

    def run(self, *arguments, check=True, **variables):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment | variables, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def rows(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").stdout.splitlines()]

    @contextmanager
    def up(self, *arguments, command="up"):
        self.home.mkdir(exist_ok=True)
        log = self.home / "up.log"
        with log.open("w") as output:
            full = [*self.command, command, "--port", str(self.port), *arguments]
            process = psutil.Popen(full, env=self.environment, stdout=output, stderr=output)
        try:
            eventually(lambda: "is running" in log.read_text() or process.poll() is not None, seconds=180)
            assert process.poll() is None, log.read_text()
            if printed := re.search(r"Log in as +(\S+)\nPassword +(\S+)", log.read_text()):
                self.login = printed.groups()
            yield process
        finally:
            if process.poll() is None:
                process.terminate()
                process.wait(60)
            print(log.read_text())

    def server(self, name):
        return psutil.Process(json.loads((self.home / "run" / f"{name}.pid").read_text())[0])

    def sent(self):
        files = sorted((self.home / "outbox").glob("*.eml"))
        return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]
