"""Reads and changes `MAILROOM_HOME/settings.env`. A change applies from the next start."""

import os
import re
from pathlib import Path

from django.conf import settings

NAME = "settings.env"
_ASSIGNMENT = re.compile(r"(?:export )?(\w+)=(.*)")


def path() -> Path:
    return settings.MAILROOM_HOME / NAME


def values_in(content: bytes) -> dict[str, str]:
    """Each as it is written, with any quotes."""
    assignments = map(_ASSIGNMENT.fullmatch, content.decode("utf-8-sig").splitlines())
    return {found[1]: found[2] for found in assignments if found}


def values() -> dict[str, str]:
    return values_in(_content())


def stored(variable: str) -> str:
    return values().get(variable, "").strip().strip("'\"")


def store(new: dict[str, str]) -> None:
    """Sets these variables, or removes those given as "". Other lines stay as they are."""
    target, lines = path().resolve(), _content().decode("utf-8-sig").splitlines()
    kept = [line for line in lines if values_in(line.encode()).keys().isdisjoint(new)]
    added = [f"{variable}={value}" for variable, value in new.items() if value]
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    # The file may hold passwords.
    draft.touch(mode=target.stat().st_mode if target.exists() else 0o600)
    draft.write_text("".join(f"{line}\n" for line in kept + added), encoding="utf-8")
    draft.replace(target)


def _content() -> bytes:
    return path().read_bytes() if path().exists() else b""
