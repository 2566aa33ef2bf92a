import mailbox
import tracemalloc

import pytest

from config.errors import MailroomError
from tests.mails import mail
from triage.mail import limits
from triage.mail.parse import parse
from triage.mail.sources import mails_in

SEPARATOR = b"From ana@example.org Mon Mar  9 10:00:00 2026\r\n"
BODIES = ["Olá\n\nFrom Monday at 10:00 on\nwe are closed.", "Dois"]


def texts(path):
    return [parse(raw).text for _label, raw in mails_in(path)]


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir])
def test_mailboxes_that_python_writes_are_read(tmp_path, kind):
    box = kind(tmp_path / "box")
    for body in BODIES:
        box.add(mail(body).replace(b"\r\n", b"\n"))
    box.close()
    assert sorted(texts(tmp_path / "box")) == sorted(BODIES)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_an_mbox_is_split_at_separators_only_however_it_was_saved(tmp_path, encoding, newline):
    content = b"".join(SEPARATOR + mail(body) + b"\n\n" for body in BODIES).decode().replace("\r\n", "\n")
    (tmp_path / "a.mbox").write_text(content, encoding=encoding, newline=newline)
    assert texts(tmp_path / "a.mbox") == BODIES
    assert [label[-8:] for label, _raw in mails_in(tmp_path / "a.mbox")] == ["a.mbox#1", "a.mbox#2"]


def test_a_folder_gives_its_mail_and_skips_other_files(tmp_path):
    files = {
        "a.EML": "a",
        "sub/b": "b",
        "box/cur/1:2,S": "c",
        "box/.Sent/cur/2": "d",
        "box/tmp/3": "half",
        ".x": "x",
    }
    for name, body in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(mail(body))
    (tmp_path / "notes.txt").write_text("Exported on Monday")
    assert sorted(texts(tmp_path)) == ["a", "b", "c", "d"]


def test_a_missing_path_and_an_empty_folder_say_so(tmp_path):
    with pytest.raises(MailroomError, match=r"gone\.eml: No such file"):
        texts(tmp_path / "gone.eml")
    with pytest.raises(MailroomError, match="holds no mail"):
        texts(tmp_path)


def test_a_huge_mail_in_an_mbox_is_not_held_whole_and_the_next_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    (tmp_path / "a").write_bytes(SEPARATOR + mail("x" * 20_000_000) + b"\n\n" + SEPARATOR + mail("Dois"))
    tracemalloc.start()
    (_, huge), (_, small) = mails_in(tmp_path / "a")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert len(huge) > limits.MAX_BYTES
    assert small == mail("Dois")
    assert peak < 2_000_000
