"""Fetches a web address that a user gave, within limits on time, size, redirects and where it may lead."""

import asyncio
import ipaddress
import socket
from collections.abc import Mapping
from dataclasses import dataclass, replace

import httpx
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.models import Shop

SECONDS = 60
CONNECT_SECONDS = 10
REDIRECTS = 5
NAT64 = ipaddress.ip_network("64:ff9b::/96")


class FetchError(MailroomError):
    """Names the host only: the rest of an address may hold a secret."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Fetched:
    content: bytes
    content_type: str  # without parameters, like "text/html"
    url: str  # where the redirects ended


@dataclass(frozen=True)
class _Request:
    method: str
    url: httpx.URL
    body: bytes
    headers: Mapping[str, str]

    def redirected(self, location: str) -> "_Request":
        """Our headers may hold a password, so they stay with the server that they were meant for."""
        url = _parse(str(self.url.join(location)))
        same_origin = (url.scheme, url.netloc) == (self.url.scheme, self.url.netloc)
        kept = {
            name: value
            for name, value in self.headers.items()
            if same_origin or name.lower() != "authorization"
        }
        return replace(self, url=url, headers=kept)


def fetch(
    url: str,
    *,
    limit_bytes: int,
    method: str = "GET",
    body: bytes = b"",
    headers: Mapping[str, str] | None = None,
    seconds: float = SECONDS,
) -> Fetched:
    allow_private = Shop.current().allow_private_urls
    target = _parse(url.strip())
    # Asynchronous only for the deadline: a time-out per read never stops a server that drips.
    exchange = _follow(_Request(method, target, body, headers or {}), limit_bytes, allow_private)
    try:
        return asyncio.run(asyncio.wait_for(exchange, seconds))
    except (TimeoutError, httpx.TimeoutException) as error:
        raise FetchError(_("%(host)s took too long to answer.") % {"host": target.host}) from error
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        values = {"host": target.host, "reason": str(error) or type(error).__name__}
        raise FetchError(_("Could not fetch from %(host)s: %(reason)s") % values) from error


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _parse(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 2**16:
            return parsed
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise FetchError(_("Give a web address that starts with https:// or http://."))


async def _follow(request: _Request, limit_bytes: int, allow_private: bool) -> Fetched:
    for _hop in range(REDIRECTS + 1):
        url = request.url
        addresses = await _resolve(url, allow_private)
        # A proxy from the environment would look the name up again, behind the check.
        async with httpx.AsyncClient(
            trust_env=False,
            verify=httpx.create_ssl_context(),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
        ) as client:
            response = await _open(client, request, addresses)
            try:
                if not response.has_redirect_location:
                    return await _read(response, url, limit_bytes)
            finally:
                await response.aclose()
        request = request.redirected(response.headers["location"])
    raise FetchError(
        _("%(host)s redirects more than %(count)d times.") % {"host": url.host, "count": REDIRECTS}
    )


async def _resolve(url: httpx.URL, allow_private: bool) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except socket.gaierror as error:
        raise FetchError(_("The name %(host)s was not found.") % {"host": url.host}) from error
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not allow_private and not all(map(is_public, addresses)):
        raise FetchError(
            _("%(host)s is a private address. The owner can allow those in the shop's settings.")
            % {"host": url.host}
        )
    return addresses


async def _open(client: httpx.AsyncClient, request: _Request, addresses: list[str]) -> httpx.Response:
    """Connect to the addresses that were checked, so that the name cannot be pointed elsewhere meanwhile."""
    url = request.url
    pinned = client.build_request(
        request.method,
        url.copy_with(host=addresses[0]),
        headers={
            "Host": url.netloc.decode(),
            "User-Agent": "Mailroom",
            "Accept-Encoding": "identity",
            **request.headers,
        },
        content=request.body,
        extensions={"sni_hostname": url.raw_host.decode()},
    )
    try:
        return await client.send(pinned, stream=True)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        if len(addresses) == 1:
            raise
        return await _open(client, request, addresses[1:])


async def _read(response: httpx.Response, url: httpx.URL, limit_bytes: int) -> Fetched:
    if not response.is_success:
        status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
        raise FetchError(
            _("%(host)s answered %(status)s.") % {"host": url.host, "status": status}, response.status_code
        )
    too_large = FetchError(
        _("What %(host)s sends is larger than the limit of %(size)g MB.")
        % {"host": url.host, "size": round(limit_bytes / 2**20, 2)}
    )
    announced = response.headers.get("content-length", "")
    # Content packed twice can unpack to gigabytes in a single read.
    packed_twice = "," in response.headers.get("content-encoding", "")
    if packed_twice or (announced.isdecimal() and int(announced) > limit_bytes):
        raise too_large
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > limit_bytes:
            raise too_large
    content_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Fetched(bytes(content), content_type, str(url))
