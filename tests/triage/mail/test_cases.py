"""Each file in cases/ is a kind of mail that shared inboxes get wrong. Its labels are model-labelled."""

import json
from datetime import datetime

import pytest

from tests.mails import CASES, SHOP
from triage.mail.parse import parse

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
RESAVED = {
    "unix": lambda raw: raw.replace(b"\r\n", b"\n"),
    "windows": lambda raw: raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
    "old mac": lambda raw: raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r"),
    "doubled CR": lambda raw: raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r\r\n"),
    "blank lines on top": lambda raw: b"\r\n\r\n" + raw.removeprefix(b"\xef\xbb\xbf"),
    "utf-16": lambda raw: raw.decode("utf-8-sig").encode("utf-16") if _is_utf8(raw) else raw,
    "emlx": lambda raw: (
        b"%d   \n%s<?xml version='1.0'?><plist/>"
        % (len(raw), raw.removeprefix(b"\xef\xbb\xbf").ljust(len(raw)))
    ),
}


def _is_utf8(raw):
    return raw.decode(errors="ignore").encode() == raw


@pytest.mark.parametrize("own", [(), (SHOP,)], ids=["no shop", "shop known"])
@pytest.mark.parametrize("name", EXPECTED)
def test_case_is_read_as_expected(name, own):
    want, mail = EXPECTED[name], parse((CASES / name).read_bytes(), own)
    text = " ".join(mail.text.split())

    for key in want.keys() & {"subject", "from_name", "from_address", "reply_to", "machine", "in_reply_to"}:
        assert getattr(mail, key) == want[key]
    assert [part for part in want.get("text_has", []) if part not in text] == []
    assert [part for part in want.get("text_lacks", []) if part in text] == []
    if "date" in want:
        assert mail.date == datetime.fromisoformat(want["date"])
    if "attachments" in want:
        assert [file.filename for file in mail.attachments] == want["attachments"]


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_a_resaved_file_is_the_same_mail(resave):
    for name in EXPECTED:
        raw = (CASES / name).read_bytes()
        original, resaved = parse(raw), parse(resave(raw))
        assert (resaved.text, resaved.fingerprint) == (original.text, original.fingerprint), name
