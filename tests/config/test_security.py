"""Every URL, as a visitor and as each role."""

import re
import runpy

import pytest
from django.urls import URLResolver, get_resolver

from tests.installation import Installation

PUBLIC = re.compile(
    r"/(health/|metrics$|accounts/(login|logout|recover)/|admin/login/|language/|calendar/\w+\.ics$)"
)
OWNERS_ONLY = re.compile(
    r"/(setup/|accounts/team/|admin/(auth|django_q)/"
    r"|admin/triage/(mailbox|apitoken|autoreplyrule)/|admin/knowledge/(shop|wording|rule|cataloguesource)/"
    r"|admin/scheduling/externalcalendar/)"
)


def every_path(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        text = str(pattern.pattern).lstrip("^").rstrip("$")
        path = prefix + re.sub(r"\(\?P<\w+>[^)]*\)|<[^>]+>", "1", text)
        if isinstance(pattern, URLResolver):
            yield from every_path(pattern.url_patterns, path)
        else:
            yield path


def refused(response):
    to_login = response.status_code == 302 and "/login/" in response.url
    return to_login or response.status_code in (401, 403)


def walk(client, method):
    paths = [path for path in dict.fromkeys(every_path()) if "logout" not in path]
    assert len(paths) > 100
    return {path: getattr(client, method)(path) for path in paths}


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_visitor_gets_only_the_public_pages(client, shop, method):
    answers = {path: answer for path, answer in walk(client, method).items() if not PUBLIC.match(path)}
    assert [
        path for path, answer in answers.items() if not refused(answer) and answer.status_code != 405
    ] == []


@pytest.mark.parametrize("role", ["viewer", "staff"])
@pytest.mark.parametrize("method", ["get", "post"])
def test_only_an_owner_reaches_the_settings(client, shop, request, role, method):
    client.force_login(request.getfixturevalue(role))
    answers = walk(client, method)
    assert [
        path for path, answer in answers.items() if answer.status_code == 200 and OWNERS_ONLY.match(path)
    ] == []
    assert refused(answers["/accounts/team/"])
    assert answers["/reports/"].status_code == 200


def test_a_viewer_may_post_nowhere_in_the_inbox_but_to_be_seen(client, shop, viewer):
    client.force_login(viewer)
    posts, gets = walk(client, "post"), walk(client, "get")
    writing = [path for path in posts if path.startswith("/inbox/") and gets[path].status_code == 405]
    assert writing
    assert [path for path in writing if not refused(posts[path]) and "presence" not in path] == []


def test_every_page_opens_for_an_owner_under_the_content_security_policy(client, shop, owner):
    client.force_login(owner)
    pages = {path: answer for path, answer in walk(client, "get").items() if answer.status_code == 200}
    assert {"/inbox/", "/setup/", "/accounts/team/", "/admin/triage/approval/"} <= set(pages)
    for path, page in pages.items():
        scripts = re.search(r"script-src ([^;]*)", page["Content-Security-Policy"])[1]
        assert scripts == ("'self' 'unsafe-eval'" if path.startswith("/admin/") else "'self'")


def test_with_https_a_visit_past_the_proxy_is_sent_to_it_and_monitoring_is_not(client, settings, monkeypatch):
    monkeypatch.setenv("MAILROOM_URL", "https://mail.shop.example")
    for name, value in runpy.run_path(settings.BASE_DIR / "config" / "settings.py").items():
        if name.startswith("SECURE_"):
            setattr(settings, name, value)
    settings.MAILROOM_METRICS_TOKEN = "secret"

    assert client.get("/inbox/").url == "https://mail.shop.example/inbox/"
    assert (client.get("/health/live").status_code, client.get("/metrics").status_code) == (200, 401)


def test_the_documented_https_setting_passes_djangos_deployment_checks(tmp_path):
    installation = Installation(tmp_path, MAILROOM_URL="https://mail.shop.example")
    assert "no issues" in installation.run("check", "--deploy", "--fail-level=WARNING").stdout
