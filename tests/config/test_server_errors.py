import pytest
from django.db import OperationalError
from django.test import Client

from config import disk
from triage import problems
from triage.reports import views


def failing_with(error, user, monkeypatch):
    def fail(*_arguments, **_options):
        raise error

    monkeypatch.setattr(views, "render", fail)
    client = Client(raise_request_exception=False)
    client.force_login(user)
    return client.get("/reports/", headers={"Accept-Language": "pt-BR"})


@pytest.mark.parametrize(
    ("error", "free", "status", "said"),
    [
        (OperationalError("gone"), 0, 503, "O disco do servidor está cheio"),
        (OperationalError("gone"), disk.LOW_BYTES, 503, "O banco de dados não responde"),
        (KeyError("secret"), disk.LOW_BYTES, 500, "mailroom doctor"),
    ],
)
def test_a_failed_page_names_an_outage_and_nothing_else(error, free, status, said, admin_user, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda: free)

    answer = failing_with(error, admin_user, monkeypatch)

    assert answer.status_code == status
    assert said in answer.text
    assert error.args[0] not in answer.text


def test_a_full_disk_shows_on_the_pages(db, monkeypatch):
    assert not any("disk" in problem for problem in problems.current())
    monkeypatch.setattr(disk, "free_bytes", lambda: disk.FULL_BYTES - 1)
    assert "disk is full" in problems.current()[0]
