"""Real processes, from an installed wheel, as a new user would run them."""

import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import icalendar
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests import flow
from tests.installation import Installation, eventually

CHECKOUT = Path(__file__).parent.parent
REQUEST = "Bom dia! Qual o preço de 3 webcams? Podemos fazer uma reunião na quarta da semana que vem, às 10h?"


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """`mailroom` from the wheel, beside this environment's libraries but not its checkout."""
    target = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", target], check=True)
    [packages] = target.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed", CHECKOUT]
    subprocess.run([target / "bin/python", "-m", "pip", *install], check=True)
    assert (packages / "templates/base.html").exists()
    return [str(target / "bin/mailroom")]


@pytest.fixture
def installation(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    installation = Installation(tmp_path / "home", MAILROOM_UNDO_SECONDS="1")
    installation.command = command
    return installation


def approve_in_the_admin(installation, approval_id):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{installation.url}/admin/triage/approval/{approval_id}/change/")
        page.fill("[name=username]", installation.login[0])
        page.fill("[name=password]", installation.login[1])
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_text("Qual o preço de 3 webcams?").first).to_be_visible()
        with page.expect_response(lambda response: response.request.method == "POST"):
            page.get_by_role("button", name="Approve").first.click()


def test_a_paused_approval_survives_a_restart_and_one_invitation_leaves(installation, tmp_path):
    (tmp_path / "in.eml").write_bytes(flow.eml(REQUEST, subject="Webcams"))
    installation.run("load_shop", CHECKOUT / "triage/sample/shop")
    with installation.up() as up:
        installation.run("import_mail", "in.eml", "in.eml")
        [waiting] = eventually(lambda: installation.rows("approvals", "list"))
        everything = [*up.children(recursive=True), installation.server("postgres")]
    assert up.returncode == 0
    assert psutil.wait_procs(everything, timeout=30)[1] == []
    assert "360,00" in waiting["draft"]
    assert installation.sent() == []

    with installation.up():
        if shutil.which("chromium"):
            approve_in_the_admin(installation, waiting["approval"])
        else:
            installation.run("approvals", "approve", waiting["approval"])
        eventually(installation.sent)
        again = installation.run("approvals", "approve", waiting["approval"], check=False)

    [reply] = installation.sent()
    assert "already been decided" in again.stderr
    assert (reply["In-Reply-To"], reply["Subject"]) == (waiting["message_id"], "Re: Webcams")
    invitation = next(part for part in reply.walk() if part.get_content_type() == "text/calendar")
    [event] = icalendar.Calendar.from_ical(invitation.get_content()).events
    assert event.start == datetime.fromisoformat(waiting["meeting"]["requested_start"])


def test_the_demo_works_through_its_mail_and_a_killed_up_leaves_nothing_running(installation):
    with installation.up(command="demo") as up:
        demo = {"MAILROOM_HOME": str(installation.home / "demo")}
        eventually(lambda: len(installation.run("approvals", "list", **demo).stdout.splitlines()) >= 10)
        assert installation.login
        assert urllib.request.urlopen(f"{installation.url}/static/mailroom/css/base.css").status == 200
        assert "already running" in installation.run("demo", check=False).stderr
        everything = up.children(recursive=True)
        up.kill()
        eventually(lambda: not any(_alive(process) for process in everything))


def test_a_killed_web_server_comes_back_at_the_address_that_was_asked_for(installation):
    def answers():
        with suppress(OSError):
            return urllib.request.urlopen(f"http://127.0.0.2:{installation.port}/health/live").status == 200

    with installation.up("--host", "127.0.0.2", "--only", "web") as up:
        assert answers()
        [web] = (child for child in up.children() if "config.services.keeper" not in child.cmdline())
        served = web.children()
        web.kill()
        eventually(lambda: not any(map(_alive, served)) and answers())
        everything = up.children(recursive=True)
    assert up.returncode == 0
    assert not any(map(_alive, everything))


def _alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
