import os
import signal
import subprocess
import sys

import psutil
import pytest

from config.services.chroma import free_port
from tests.installation import Installation

HOLD = "from config.services import chroma; print(chroma.url(), flush=True); input()"


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    # As root, pytest's folders are closed to the user that Postgres runs as.
    return Installation(tmp_path_factory.mktemp("services") / "a home with spaces")


def hold_servers(installation):
    command = [sys.executable, "-m", "config", "shell", "--verbosity=0", "-c", HOLD]
    user = subprocess.Popen(
        command, env=installation.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert user.stdout.readline().startswith(b"http://127.0.0.1:")
    return user


def test_servers_are_shared_from_the_first_moment_and_stop_with_their_last_user(installation):
    command = [sys.executable, "-m", "config", "approvals", "list"]
    racing = subprocess.Popen(command, env=installation.environment, stdout=subprocess.DEVNULL)
    with hold_servers(installation) as user:
        assert racing.wait() == 0
        servers = [installation.server("postgres"), installation.server("chroma")]
        assert all(server.is_running() for server in servers)
        user.communicate(b"\n")
    assert not any(server.is_running() for server in servers)


def test_a_killed_server_comes_back_and_a_killed_user_leaves_none_behind(installation):
    with hold_servers(installation) as user:
        installation.server("postgres").kill()
        assert "No draft" in installation.run("approvals", "list").stdout
        servers = [installation.server("postgres"), installation.server("chroma")]
        os.kill(user.pid, signal.SIGKILL)
    assert psutil.wait_procs(servers, timeout=30)[1] == []


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"MAILROOM_SECRET_KEY": "another machine's key"}, "another secret key"),
        ({"DATABASE_URL": "mysql://localhost/shop"}, "DATABASE_URL must look like"),
        ({"MAILROOM_WORKERS": "many"}, "many"),
        ({"MAILROOM_HOME": "/dev/null/home"}, "MAILROOM_HOME"),
    ],
)
def test_a_wrong_setting_is_named_without_a_traceback(installation, variables, cause):
    installation.run("approvals", "list")
    done = installation.run("approvals", "list", check=False, **variables)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_another_chromas_variables_do_not_reach_the_private_one(tmp_path, installation):
    theirs = Installation(installation.home, CHROMA_PERSIST_PATH=str(tmp_path), CHROMA_PORT=str(free_port()))
    with hold_servers(theirs) as user:
        user.communicate(b"\n")
    assert not any(tmp_path.iterdir())
