"""The private PostgreSQL, reached through a socket that only this user can open."""

import hashlib
import os
import pwd
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import environ
import psycopg

from config import home
from config.errors import MailroomError
from config.services import programs
from config.services.keeper import Launch
from config.services.lease import Lease

# A data folder opens only with the major version that made it.
MAJOR_VERSION = 17
USER = "mailroom"


def binaries() -> Path:
    return programs.installed(f"postgresql-{MAJOR_VERSION}", f"postgresql {MAJOR_VERSION}.*")


def is_private() -> bool:
    return not os.environ.get("DATABASE_URL")


def django_settings() -> dict[str, Any]:
    engine = "config.backend"
    if is_private():
        return {"ENGINE": engine, "NAME": "postgres", "USER": USER, "HOST": str(_socket_folder())}
    if not os.environ["DATABASE_URL"].startswith(("postgres://", "postgresql://")):
        raise MailroomError("DATABASE_URL must look like postgresql://user:password@host/database.")
    return dict(environ.Env.db_url_config(os.environ["DATABASE_URL"], engine))


def _socket_folder() -> Path:
    # Not in the home, because a socket's path holds about 100 characters.
    return (
        Path("/tmp") / f"mailroom-{hashlib.sha256(os.fsencode(home.home())).hexdigest()[:16]}-{os.getuid()}"
    )


def _account() -> pwd.struct_passwd | None:
    """Who the server runs as, when that cannot be us."""
    return pwd.getpwnam("nobody") if home.is_root() else None


def _own_folder(folder: Path) -> None:
    account = _account()
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if folder.is_symlink() or found.st_uid not in (os.geteuid(), account and account.pw_uid):
        raise MailroomError(f"{folder} belongs to another user, so Postgres cannot use it.")
    folder.chmod(0o700)
    if account:
        os.chown(folder, account.pw_uid, account.pw_gid)


def _in_folder(folder: Path, program: str, *arguments: str) -> Launch:
    account = _account()
    # Through /proc, `nobody` reaches its folder even below one that it may not enter, such as /root.
    path = "/proc/self/cwd" if account and sys.platform == "linux" else str(folder)
    return Launch(
        command=[str(binaries() / program), "-D", path, *arguments],
        cwd=str(folder),
        user=account.pw_uid if account else None,
        group=account.pw_gid if account else None,
    )


def _create(data: Path) -> None:
    unfinished = data.with_suffix(".new")
    shutil.rmtree(unfinished, ignore_errors=True)
    _own_folder(unfinished)
    locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    launch = _in_folder(unfinished, "initdb", f"--username={USER}", "--auth=trust", *locale)
    try:
        done = subprocess.run(
            launch["command"],
            cwd=launch["cwd"],
            user=launch["user"],
            group=launch["group"],
            capture_output=True,
            text=True,
        )
    except PermissionError as error:
        raise MailroomError(f"Postgres's user cannot reach {binaries()}; set MAILROOM_CACHE.") from error
    if done.returncode:
        raise MailroomError(f"Could not create the database in {data}: {done.stderr.strip()}")
    unfinished.rename(data)


def _launch() -> Launch:
    data = home.home() / "postgres"
    if not data.exists():
        _create(data)
    _own_folder(_socket_folder())
    # Statements are left out of the log because they hold customers' mail.
    options = ["listen_addresses=", "jit=off", "log_min_error_statement=panic", "log_error_verbosity=terse"]
    options.append("shared_buffers=32MB")  # the system's file cache holds the rest
    return _in_folder(data, "postgres", "-k", str(_socket_folder()), *(f"--{option}" for option in options))


def _ready() -> bool:
    address = f"host={_socket_folder()} user={USER} dbname=postgres connect_timeout=2"
    return psycopg.pq.PGconn.ping(address.encode()) == psycopg.pq.Ping.OK


lease = Lease("postgres", launch=_launch, ready=_ready)


def start() -> None:
    if is_private():
        lease.acquire()
