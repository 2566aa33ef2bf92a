import io

import pytest
from django.core.management import CommandError, call_command

from tests.servers.ollama import MODEL, scripted_ollama

UNDERSTOOD = {
    "sender": "customer",
    "requests": [{"quote": "how much would 3 blue umbrellas cost?", "category": "product"}],
    "products": [{"phrase": "blue umbrellas", "quantity": 3}],
    "when": "",
    "urgency": "",
}


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MAILROOM_HOME = tmp_path
    return tmp_path / "settings.env"


def use_model(*arguments):
    said = io.StringIO()
    call_command("use_model", *arguments, stdout=said, stderr=said)
    return said.getvalue()


def test_a_new_model_is_pulled_tried_and_stored(ollama, stored, capsys):
    ollama.library.add("fresh:4b")
    ollama.say(UNDERSTOOD)
    said = use_model("fresh:4b")
    assert "2.0/2.0 kB" in capsys.readouterr().err
    assert "correctly" in said
    assert "Restart" in said
    assert stored.read_text() == "MAILROOM_CHAT_MODEL=fresh:4b\n"
    assert stored.stat().st_mode & 0o077 == 0


def test_other_settings_are_kept_and_off_removes_every_model(ollama, stored):
    stored.write_bytes(b"\xef\xbb\xbf# mine\r\nexport MAILROOM_CHAT_MODEL=old\r\nMAILROOM_PORT=9000")
    ollama.say(UNDERSTOOD)
    use_model(MODEL, "--agent", "ask")
    use_model("off", "--agent", "drafter")
    assert stored.read_text().splitlines()[-2:] == [
        f"MAILROOM_ASK_MODEL={MODEL}",
        "MAILROOM_DRAFTER_MODEL=off",
    ]
    use_model("off")
    assert stored.read_text() == "# mine\nMAILROOM_PORT=9000\n"


def test_a_model_that_misreads_is_stored_with_a_warning(ollama, stored):
    ollama.say(UNDERSTOOD | {"sender": "bulk"})
    assert "misread" in use_model(MODEL)
    assert MODEL in stored.read_text()


def test_a_value_in_the_environment_is_pointed_out(ollama, monkeypatch):
    monkeypatch.setenv("MAILROOM_CHAT_MODEL", "other")
    assert "set in the environment" in use_model("off")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere:1b", "could not pull nowhere:1b"),
        (MODEL, "no answer was scripted"),
        ("a\nDEBUG=1", "not a model"),
    ],
)
def test_a_model_that_cannot_be_used_is_not_stored(ollama, stored, name, cause):
    with pytest.raises(CommandError, match=cause):
        use_model(name)
    assert not stored.exists()


def test_without_ollama_it_says_how_to_install_it(settings, monkeypatch, tmp_path):
    with scripted_ollama() as stopped:
        settings.OLLAMA_URL = stopped.url
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CommandError, match=r"ollama\.com/download"):
        use_model(MODEL)
