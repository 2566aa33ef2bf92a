import json
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from knowledge.catalogue.updates import update_product
from knowledge.documents import index
from knowledge.models import Document

WARRANTY = """# Garantia

## Prazos

Os monitores têm garantia de 12 meses. Os cabos têm garantia de 90 dias.

## Como acionar

Envie a nota fiscal e uma foto do defeito.
"""
RETURNS = (
    "# Devoluções\n\n## Prazo de devolução\n\nO cliente pode devolver um produto em até 7 dias corridos.\n"
)


@pytest.fixture
def products(shop):
    for sku, name, price, stock in [
        ("MOU-1", "Mouse Gamer RGB", "99.50", 80),
        ("MOU-2", "Mouse Óptico sem Fio", "59.90", 140),
        ("WEB-1", "Webcam Full HD", "120.00", 12),
        ("MON-1", "Monitor LED 24 polegadas", "999.90", None),
    ]:
        update_product(sku, name=name, price=Decimal(price), stock=stock)


@pytest.fixture
def documents(shop):
    Document.objects.create(name="garantia.md", text=WARRANTY)
    Document.objects.create(name="trocas-e-devolucoes.md", text=RETURNS)
    index.update()


@pytest.fixture
def searxng(settings):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.queries.append(parse_qs(urlsplit(self.path).query)["q"][0])
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps({"results": server.results}).encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.queries, server.status = [], 200
        server.results = [
            {"url": "javascript:alert(1)", "title": "Trap", "content": "Click"},
            {"url": "https://atlas.example.org/peru", "title": "Peru", "content": "Its capital is Lima."},
        ]
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        settings.MAILROOM_SEARXNG_URL = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()
