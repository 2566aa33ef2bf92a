import io
import json
import tomllib

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from triage.evaluation.folder import labelled_mails

SHOP = settings.BASE_DIR / "benchmarks" / "shops" / "bike-shop"
MAIL = {
    "id": "m-1",
    "from": "ana@example.org",
    "date": "2027-03-01T09:00:00+01:00",
    "body": "¿Cuánto cuesta?",
    "expect": {"categories": ["product"], "action": "respond"},
}


def test_the_built_in_figures_have_not_dropped(monkeypatch, tmp_path):
    # The owner's services, which the evaluation must leave alone, would fail it if it used them.
    monkeypatch.setenv("DATABASE_URL", f"postgresql:///owner?host={tmp_path}")
    monkeypatch.setenv("MAILROOM_HOME", str(tmp_path / "owner"))
    out = io.StringIO()
    call_command("evaluate", SHOP, "--json", stdout=out)
    figures = json.loads(out.getvalue())
    limits = tomllib.loads((SHOP / "floors.toml").read_text())
    assert {name: figures[name] for name, floor in limits["at_least"].items() if figures[name] < floor} == {}
    assert {name: figures[name] for name, most in limits["at_most"].items() if figures[name] > most} == {}
    assert not (tmp_path / "owner").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "mails.jsonl").write_bytes(f"\r\n{json.dumps(MAIL, ensure_ascii=False)}\r\n".encode(encoding))
    assert [mail.body for mail in labelled_mails(tmp_path)] == [MAIL["body"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        ("\n", "holds no mails"),
        (json.dumps(MAIL) + "\n{oops", "line 2: JSON"),
        (
            json.dumps(MAIL | {"expect": {"categories": ["sales"], "action": "respond"}}),
            "line 1: expect.categories",
        ),
    ],
)
def test_a_bad_folder_is_refused_with_the_place_of_the_fault(tmp_path, content, cause):
    if content:
        (tmp_path / "mails.jsonl").write_text(content)
    with pytest.raises(CommandError, match=cause):
        call_command("evaluate", tmp_path)
