"""Runs a labelled shop folder through the real commands, in a temporary home of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path

from django.conf import settings
from pydantic import ValidationError

from config.errors import MailroomError
from knowledge.documents.reading import decode
from knowledge.shops import CATALOGUES
from triage.evaluation.labels import LabelledMail
from triage.evaluation.scoring import Listed, Outcome

# The rest is left behind, so that the owner's database, index, calendar and mail server are out of reach.
MODEL_SETTINGS = ("_MODEL", "MAILROOM_CHAT_", "MAILROOM_OPENAI_URL", "MAILROOM_ENCODER", "MAILROOM_CACHE")


def labelled_mails(shop: Path) -> list[LabelledMail]:
    path = shop / "mails.jsonl"
    try:
        lines = decode(path.read_bytes()).split("\n")
    except OSError as error:
        raise MailroomError(f"Cannot read {path}: {error.strerror}.") from error
    except MailroomError as error:
        raise MailroomError(f"{path}: {error}") from error
    mails = [_labelled(line, f"{path}, line {n}") for n, line in enumerate(lines, start=1) if line.strip()]
    if not mails:
        raise MailroomError(f"{path} holds no mails.")
    return mails


class TrialHome:
    """A new installation that holds only the shop, and uses the owner's models."""

    def __init__(self, shop: Path, scratch: Path) -> None:
        self._shop, self._scratch = shop.resolve(), scratch
        # Postgres may run as another user.
        scratch.chmod(0o711)
        self._env = {name: text for name, text in os.environ.items() if _is_passed_on(name)}
        self._env |= {"MAILROOM_HOME": str(scratch / "home"), "OLLAMA_URL": settings.OLLAMA_URL}

    def load(self) -> dict[str, Listed]:
        """Loads the shop, and gives its catalogue as it was read."""
        list(self._run("load_shop", self._shop))
        files = [self._shop / name for name in CATALOGUES if (self._shop / name).is_file()]
        rows = map(json.loads, self._run("import_catalog", files[0], "--dry-run", "--json")) if files else []
        return {row["sku"]: Listed(Decimal(row["price"]), row["stock"]) for row in rows}

    def triage(self, mails: list[LabelledMail]) -> Iterator[Outcome]:
        inbox = self._scratch / "mails"
        inbox.mkdir()
        address = json.loads(decode((self._shop / "shop.json").read_bytes()))["address"]
        for number, mail in enumerate(mails):
            (inbox / f"{number:07}.eml").write_bytes(_as_eml(mail, number, address))
        return map(json.loads, self._run("triage", inbox, "--json"))

    def _run(self, command: str, *arguments: str | Path) -> Iterator[str]:
        with (
            tempfile.TemporaryFile("w+") as errors,
            subprocess.Popen(
                [sys.executable, "-m", "config", command, *arguments],
                cwd=settings.BASE_DIR,
                env=self._env,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            ) as process,
        ):
            yield from process.stdout or ()
            if process.wait():
                errors.seek(0)
                raise MailroomError(f"{command} failed: {errors.read().strip()[-600:]}")


def _is_passed_on(variable: str) -> bool:
    if variable.startswith("MAILROOM_"):
        return any(part in variable for part in MODEL_SETTINGS)
    return variable not in ("DATABASE_URL", "CHROMA_URL")


def _labelled(line: str, where: str) -> LabelledMail:
    try:
        return LabelledMail.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        raise MailroomError(
            f"{where}: {'.'.join(map(str, fault['loc'])) or 'JSON'}: {fault['msg']}"
        ) from error


def _as_eml(mail: LabelledMail, number: int, to: str) -> bytes:
    headers = {
        "from": mail.sender,
        "to": to,
        "subject": mail.subject,
        "date": format_datetime(mail.date),
        "message-id": f"<{number}@evaluation.invalid>",
    } | {name.lower(): text for name, text in mail.headers.items()}
    message = EmailMessage()
    try:
        for name, text in headers.items():
            if not name.startswith("content-"):
                message[name] = " ".join(text.split())
        message.set_content(mail.body)
        return message.as_bytes()
    except (ValueError, IndexError) as error:
        raise MailroomError(f"The headers of {mail.id} are not valid: {error}") from error
