import subprocess
from contextlib import suppress

import httpx
import pytest

from tests import flow
from tests.installation import Installation, eventually


@pytest.fixture
def small_disk(tmp_path):
    mounted = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", tmp_path], capture_output=True
    )
    if mounted.returncode:
        pytest.skip("Mounting a small disk needs root on Linux.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk):
    with suppress(OSError):
        (disk / "ballast").write_bytes(bytes(160 * 1024**2))


def test_a_full_disk_is_named_and_loses_nothing_that_was_accepted(small_disk, tmp_path_factory):
    installation, mails = Installation(small_disk / "home"), tmp_path_factory.mktemp("mails")
    (mails / "first.eml").write_bytes(flow.eml("Where is my order 48213?"))
    (mails / "second.eml").write_bytes(flow.eml(" ".join(map(str, range(300_000))), sender="bo@example.org"))
    [accepted] = installation.rows("triage", mails / "first.eml")

    fill(small_disk)
    refused = installation.run("import_mail", mails / "second.eml", check=False)
    (small_disk / "ballast").unlink()

    assert refused.returncode == 1
    assert "No space left" in refused.stderr
    assert "Traceback" not in refused.stderr
    installation.run("import_mail", mails / "second.eml")
    installation.run("approvals", "approve", accepted["approval"])
    assert len(installation.sent()) == 1


def test_the_web_server_names_a_full_disk_and_takes_the_mail_once_there_is_room(small_disk):
    installation = Installation(small_disk / "home")
    mail = flow.eml(" ".join(map(str, range(300_000))))

    with installation.up("--only", "web"), httpx.Client(base_url=installation.url, timeout=60) as client:
        token = installation.run("api_token", "create", "admin").stdout.strip()
        client.headers.update({"Authorization": f"Bearer {token}", "Content-Type": "message/rfc822"})
        assert "disk" not in client.get("/health/ready").json()["failing"]

        fill(small_disk)
        refused, failing = client.post("/api/messages", content=mail), client.get("/health/ready")
        (small_disk / "ballast").unlink()

        assert refused.status_code == 503
        assert "disk is full" in refused.json()["detail"]
        assert "disk" in failing.json()["failing"]
        eventually(lambda: client.post("/api/messages", content=mail).is_success)
