import subprocess
from contextlib import suppress

import pytest

from tests import flow
from tests.installation import Installation


@pytest.fixture
def small_disk(tmp_path):
    mounted = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", tmp_path], capture_output=True
    )
    if mounted.returncode:
        pytest.skip("Mounting a small disk needs root on Linux.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_is_named_and_loses_nothing_that_was_accepted(small_disk, tmp_path_factory):
    installation, mails = Installation(small_disk / "home"), tmp_path_factory.mktemp("mails")
    (mails / "first.eml").write_bytes(flow.eml("Where is my order 48213?"))
    (mails / "second.eml").write_bytes(flow.eml(" ".join(map(str, range(300_000))), sender="bo@example.org"))
    [accepted] = installation.rows("triage", mails / "first.eml")

    with suppress(OSError):
        (small_disk / "ballast").write_bytes(bytes(160 * 1024**2))
    refused = installation.run("import_mail", mails / "second.eml", check=False)
    (small_disk / "ballast").unlink()

    assert refused.returncode == 1
    assert "No space left" in refused.stderr
    assert "Traceback" not in refused.stderr
    installation.run("import_mail", mails / "second.eml")
    installation.run("approvals", "approve", accepted["approval"])
    assert len(installation.sent()) == 1
