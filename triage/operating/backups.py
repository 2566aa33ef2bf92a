"""One file that holds everything: a dump of the database, the secret key and the saved settings.

The search index is left out, because it is rebuilt from the database.
"""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg.conninfo import make_conninfo

from config import database, settings_file
from config.errors import MailroomError
from config.models import Heartbeat
from config.services import postgres
from config.services.lease import private_folder
from knowledge.models import Shop

FORMAT = 1
MANIFEST, DUMP, SETTINGS = "manifest.json", "database.dump", settings_file.NAME
NIGHTLY_HOUR = 3
# Queued tasks are signed pickles, which a file must not be able to bring in. The clock queues them again.
NOT_KEPT = ("django_q_ormq", "django_q_task", "django_session", "config_heartbeat")


@dataclass(frozen=True)
class Backup:
    path: Path
    secret_key: str
    settings: bytes


def create(target: Path | None = None) -> Path:
    """Safe while Mailroom runs: the dump is one snapshot."""
    if target is None or target.is_dir():
        target = (target or private_folder("backups")) / f"mailroom-{timezone.now():%Y%m%d-%H%M%S}.zip"
    if not target.parent.is_dir():
        raise MailroomError(f"There is no folder {target.parent} to write the backup to.")
    manifest = {
        "format": FORMAT,
        "mailroom": version("mailroom"),
        "created": timezone.now().isoformat(),
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
        "secret_key": settings.SECRET_KEY,
    }
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        dump, unfinished = Path(scratch, DUMP), Path(scratch, target.name + ".part")
        _run(
            "pg_dump",
            "--format=custom",
            f"--file={dump}",
            *(f"--exclude-table-data={name}" for name in NOT_KEPT),
        )
        unfinished.touch(mode=0o600)
        with zipfile.ZipFile(unfinished, "w") as archive:
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
            archive.write(dump, DUMP)
            for file in [
                *settings.MAILROOM_HOME.glob(SETTINGS),
                *settings.MAILROOM_HOME.glob("outbox/*.eml"),
            ]:
                archive.write(file, file.relative_to(settings.MAILROOM_HOME))
        with unfinished.open("rb") as written:
            os.fsync(written.fileno())
        unfinished.replace(target)
    return target


def nightly() -> None:
    """Run every half hour. A machine that is off at night gets its backup when it is a day and a half old."""
    if not settings.MAILROOM_BACKUPS_KEPT:
        return
    folder = private_folder("backups")
    made = sorted(folder.glob("nightly-*.zip"))
    age = timedelta(seconds=timezone.now().timestamp() - made[-1].stat().st_mtime) if made else timedelta.max
    at_night = timezone.localtime(timezone=Shop.current().zone).hour == NIGHTLY_HOUR
    if age < timedelta(hours=2 if at_night else 36):
        return
    try:
        made.append(create(folder / f"nightly-{timezone.now():%Y%m%d-%H%M%S}.zip"))
    except (MailroomError, OSError) as error:
        Heartbeat.record("backup", error=str(error))
        return
    Heartbeat.record("backup")
    for old in made[: -settings.MAILROOM_BACKUPS_KEPT]:
        old.unlink()


def read(path: Path) -> Backup:
    """Checks all that can be checked before anything is changed."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            archive.getinfo(DUMP)
            if damaged := archive.testzip():
                raise MailroomError(f"{path} is damaged: {damaged} fails its checksum.")
            saved_settings = archive.read(SETTINGS) if SETTINGS in archive.namelist() else b""
        known = MigrationLoader(None).disk_migrations
        if manifest["format"] > FORMAT or any(tuple(name) not in known for name in manifest["migrations"]):
            raise MailroomError(
                f"{path} was made by a newer Mailroom ({manifest['mailroom']}). Upgrade first."
            )
        return Backup(path, manifest["secret_key"], saved_settings)
    except OSError as error:
        raise MailroomError(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise MailroomError(f"{path} is not a Mailroom backup, or it was cut short.") from error


def unpack(backup: Backup) -> None:
    """Replace Mailroom's tables with the backup's, and put its unsent files back."""
    ours = [*connection.introspection.django_table_names(), "django_migrations", *database.CHECKPOINT_TABLES]
    with (
        zipfile.ZipFile(backup.path) as archive,
        tempfile.TemporaryDirectory(dir=settings.MAILROOM_HOME) as scratch,
    ):
        dump = archive.extract(DUMP, scratch)
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, ours))} CASCADE")
        _run("pg_restore", "--clean", "--if-exists", "--single-transaction", "--no-owner", "--no-acl", dump)
        for name in archive.namelist():
            if name.startswith("outbox/") and name.endswith(".eml"):
                shutil.move(archive.extract(name, scratch), private_folder("outbox") / Path(name).name)


def _run(program: str, *arguments: str) -> None:
    parameters = database.parameters()
    # Not on the command line, which other users can read.
    environment = {**os.environ, "PGPASSWORD": parameters.pop("password", "")}
    command = [str(postgres.binaries() / program), f"--dbname={make_conninfo(**parameters)}", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise MailroomError(f"{program} failed: {done.stderr.strip()[:500]}")
