import json
import os
import time
import zipfile
from pathlib import Path

import pytest

from config.errors import MailroomError
from config.models import Heartbeat
from tests import flow
from tests.installation import Installation
from triage import problems
from triage.operating import backups

# One from each released format. Never remake one: every later version must open it as it is.
STORED = sorted((Path(__file__).parent / "stored").glob("*.zip"))
READ_SECRET = "from triage.models import Mailbox; print(Mailbox.objects.get().password)"


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_a_stored_backup_opens_round_trips_and_its_paused_approval_resumes(stored, tmp_path):
    first, second = Installation(tmp_path / "first"), Installation(tmp_path / "second")
    first.run("restore", stored)
    made = Path(first.run("backup").stdout.strip())
    assert made.stat().st_mode & 0o077 == 0
    assert "already holds" in first.run("restore", made, check=False).stderr

    second.run("restore", made)

    assert second.run("shell", "--verbosity=0", "-c", READ_SECRET).stdout.strip() == "senha do correio"
    [waiting] = second.rows("approvals", "list")
    [done] = second.rows("approvals", "approve", waiting["approval"])
    [reply] = second.sent()
    assert done["status"] == "sent"
    assert "360,00" in reply.get_body(["plain"]).get_content()
    (tmp_path / "new.eml").write_bytes(flow.eml("Qual é o prazo de garantia das webcams?"))
    assert "6 meses" in second.rows("triage", tmp_path / "new.eml")[0]["draft"]


@pytest.fixture
def home(transactional_db, settings, tmp_path, monkeypatch):
    settings.MAILROOM_HOME = tmp_path
    monkeypatch.setattr(backups, "private_folder", lambda name: tmp_path)
    return tmp_path


def test_a_file_that_cannot_be_restored_is_refused_with_the_cause(home):
    whole = backups.create(home / "whole.zip")
    (home / "short.zip").write_bytes(whole.read_bytes()[:-200])
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(home / "newer.zip", "w") as new:
        manifest = json.loads(old.read(backups.MANIFEST))
        new.writestr(backups.MANIFEST, json.dumps(manifest | {"migrations": [["triage", "9999_later"]]}))
        new.writestr(backups.DUMP, old.read(backups.DUMP))

    for name, cause in [("short", "cut short"), ("newer", "newer Mailroom"), ("absent", "No such file")]:
        with pytest.raises(MailroomError, match=cause):
            backups.read(home / f"{name}.zip")


def test_nightly_backups_are_made_once_and_the_oldest_go(home, settings):
    settings.MAILROOM_BACKUPS_KEPT = 2
    two_days_ago = time.time() - 2 * 86400
    for name in ("nightly-20000101.zip", "nightly-20000102.zip"):
        (home / name).touch()
        os.utime(home / name, (two_days_ago, two_days_ago))
    backups.nightly()
    backups.nightly()
    kept = sorted(home.glob("*.zip"))
    assert [path.name == "nightly-20000102.zip" for path in kept] == [True, False]
    assert backups.read(kept[1]).secret_key == settings.SECRET_KEY


def test_a_failed_nightly_backup_shows_on_the_pages(home, monkeypatch):
    monkeypatch.setattr(backups, "private_folder", lambda name: home / "gone")
    backups.nightly()
    assert Heartbeat.objects.get(part="backup").error in problems.current()[-1]
