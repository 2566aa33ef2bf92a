import gzip
import time

import pytest

from knowledge import fetch as fetching
from knowledge.fetch import FetchError, fetch, is_public
from knowledge.models import Shop
from tests.servers.web import web_site


@pytest.fixture
def site(shop):
    Shop.objects.update(allow_private_urls=True)
    with web_site() as site:
        yield site


def test_follows_redirects_to_the_page(site):
    final = site.serve("/new", b"hello", content_type="Text/HTML; charset=utf-8")
    page = fetch(site.serve("/old", status=301, location="/new"), limit_bytes=100)
    assert (page.content, page.content_type, page.url) == (b"hello", "text/html", final)


def test_a_private_address_is_refused_before_connecting(site):
    Shop.objects.update(allow_private_urls=False)
    for url in (site.serve("/"), site.url.replace("127.0.0.1", "localhost")):
        with pytest.raises(FetchError, match="private address"):
            fetch(url, limit_bytes=100)
    assert not site.requests


def test_each_redirect_is_checked_again(site, monkeypatch):
    Shop.objects.update(allow_private_urls=False)
    verdicts = iter([True, False])
    monkeypatch.setattr(fetching, "is_public", lambda address: next(verdicts))
    with pytest.raises(FetchError, match="private address"):
        fetch(site.serve("/", status=302, location=site.serve("/inside")), limit_bytes=100)
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    "address",
    [
        "10.1.2.3",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_private_addresses_are_known_in_every_form(address):
    assert not is_public(address)


def test_public_addresses_pass():
    assert is_public("93.184.216.34")
    assert is_public("2606:2800:220:1::1")


@pytest.mark.parametrize(
    "url", ["", "example.com", "ftp://example.com/a", "http://", "http://a:b", "http://a:99999/"]
)
def test_only_web_addresses_are_taken(shop, url):
    with pytest.raises(FetchError, match="starts with https"):
        fetch(url, limit_bytes=100)


def test_endless_redirects_stop(site):
    with pytest.raises(FetchError, match="redirects more than 5"):
        fetch(site.serve("/", status=302, location="/"), limit_bytes=100)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"x" * 5000, {}),
        (b"", {"content_length": "5000"}),
        (gzip.compress(b"x" * 5000), {"content_encoding": "gzip"}),
    ],
    ids=["sent", "announced", "unpacked"],
)
def test_too_much_is_refused(site, body, headers):
    with pytest.raises(FetchError, match="larger than the limit"):
        fetch(site.serve("/", body, **headers), limit_bytes=1000)


def test_a_server_that_drips_meets_the_deadline(site):
    def drip(_sent):
        while True:
            yield b"x"
            time.sleep(0.02)

    with pytest.raises(FetchError, match="too long"):
        fetch(site.serve("/", drip), limit_bytes=10_000, seconds=0.3)


def test_an_error_names_the_status_but_not_the_secret_path(site):
    with pytest.raises(FetchError, match="404 Not Found") as raised:
        fetch(f"{site.url}/private-token", limit_bytes=100)
    assert raised.value.status == 404
    assert "token" not in str(raised.value)


def test_a_password_does_not_follow_a_redirect_to_another_server(site):
    with web_site() as other:
        url = site.serve("/", status=307, location=other.serve("/"))
        fetch(url, limit_bytes=100, method="POST", body=b"query", headers={"Authorization": "Basic abc"})
    assert site.requests[0][2]["Authorization"] == "Basic abc"
    assert (other.requests[0][2]["Authorization"], other.requests[0][3]) == (None, b"query")
