"""Where Mailroom keeps its state and its downloads."""

import os
import secrets
import sys
import tempfile
from pathlib import Path

import platformdirs

from config.errors import MailroomError


def is_root() -> bool:
    return os.geteuid() == 0


def default_home() -> Path:
    # Postgres will not run as root, and its own user cannot enter root's home.
    return Path("/var/lib/mailroom") if is_root() else platformdirs.user_data_path("mailroom")


def home() -> Path:
    return Path(os.environ.get("MAILROOM_HOME") or default_home()).expanduser().resolve()


def cache() -> Path:
    """Programs and models, shared by all of a user's homes."""
    if chosen := os.environ.get("MAILROOM_CACHE"):
        return Path(chosen).expanduser().resolve()
    if is_root():
        return Path("/Library/Caches/mailroom" if sys.platform == "darwin" else "/var/cache/mailroom")
    return platformdirs.user_cache_path("mailroom")


def secret_key() -> str:
    if given := os.environ.get("MAILROOM_SECRET_KEY"):
        return given
    path = home() / "secret_key"
    try:
        if not path.exists():
            _create_secret(path)
        return path.read_text().strip()
    except OSError as error:
        raise MailroomError(f"Cannot use {home()} as MAILROOM_HOME: {error.strerror}.") from error


def _create_secret(path: Path) -> None:
    path.parent.mkdir(mode=0o711, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        try:
            # Linking is atomic, so two first commands at once agree on one whole key.
            path.hardlink_to(draft.name)
        except FileExistsError:
            return
