import threading
import uuid
from dataclasses import dataclass
from wsgiref.simple_server import WSGIRequestHandler, make_server

import httpx
import pytest
import radicale
import radicale.config

from scheduling.models import ExternalCalendar

LOGIN = ("loja", "senha çom acento")


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@dataclass
class Radicale:
    url: str
    http: httpx.Client
    down: bool = False


@pytest.fixture(scope="session")
def radicale_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("radicale")
    (folder / "users").write_text(":".join(LOGIN), encoding="utf-8")
    configuration = radicale.config.load()
    auth = {"type": "htpasswd", "htpasswd_filename": str(folder / "users"), "htpasswd_encryption": "plain"}
    storage = {"filesystem_folder": str(folder / "collections")}
    configuration.update({"auth": auth | {"delay": "0"}, "storage": storage}, "tests", privileged=True)
    application = radicale.Application(configuration)

    def serve(environ, start_response):
        if handle.down:
            start_response("503 Service Unavailable", [])
            return []
        return application(environ, start_response)

    with make_server("127.0.0.1", 0, serve, handler_class=Quiet) as server:
        with httpx.Client(auth=LOGIN, trust_env=False) as http:
            handle = Radicale(f"http://127.0.0.1:{server.server_port}/{LOGIN[0]}/", http)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield handle
        server.shutdown()


@pytest.fixture
def caldav(shop, radicale_server):
    """A new, empty calendar on a real Radicale, connected to the shop."""
    shop.allow_private_urls = True
    shop.save()
    radicale_server.down = False
    url = f"{radicale_server.url}{uuid.uuid4()}/"
    radicale_server.http.request("MKCALENDAR", url).raise_for_status()
    return ExternalCalendar.objects.create(
        name="Work", kind="caldav", url=url, username=LOGIN[0], password=LOGIN[1], receives_meetings=True
    )
