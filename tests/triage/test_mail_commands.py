import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.mails import CASES, mail
from triage.models import Message


def test_inspect_needs_no_database_and_goes_on_past_a_bad_file(tmp_path):
    (tmp_path / "a.msg").write_bytes(b"\xd0\xcf\x11\xe0")
    out, err = StringIO(), StringIO()

    with pytest.raises(CommandError, match="2 could not be read"):
        call_command(
            "inspect",
            tmp_path / "a.msg",
            tmp_path / "gone",
            CASES / "23-winmail-dat.eml",
            stdout=out,
            stderr=err,
        )

    refused, read = map(json.loads, out.getvalue().splitlines())
    assert "Outlook .msg" in refused["error"]
    assert "gone: No such file" in err.getvalue()
    assert (read["date"], read["attachments"], read["machine"]) == (
        "2026-03-11T04:11:00Z",
        ["po-4471.pdf"],
        None,
    )


def test_import_goes_on_past_a_bad_path_and_a_bad_mail(db, tmp_path):
    for name, content in {"a.eml": b"%PDF-1.4", "b.eml": mail(), "c.eml": mail()}.items():
        (tmp_path / name).write_bytes(content)
    out, err = StringIO(), StringIO()

    with pytest.raises(CommandError):
        call_command("import_mail", tmp_path / "gone", tmp_path, stdout=out, stderr=err)

    assert out.getvalue() == "1 new, 1 already stored, 1 could not be read.\n"
    assert "a.eml: This is a PDF" in err.getvalue()
    assert sorted(Message.objects.values_list("status", flat=True)) == ["failed", "queued"]


def test_import_can_keep_mail_as_history(db):
    call_command(
        "import_mail", CASES / "09-mbox-from-line.eml", "--history", stdout=StringIO(), stderr=StringIO()
    )
    assert Message.objects.get().status == Message.Status.HISTORY
