import json
from decimal import Decimal
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from config.errors import MailroomError
from knowledge.catalogue import sources
from knowledge.catalogue.importing import import_bytes
from knowledge.catalogue.search import suggest
from knowledge.catalogue.updates import update_product
from knowledge.models import CatalogueSource, Product
from knowledge.signals import products_changed

FIRST = b"sku,name,price,stock\nA,Mug,10.00,5\nB,Jug,20.00,\nC,Bowl,5.00,1\n"
SECOND = b"sku,name,price,stock\nA,Mug,12.00,5\nB,Jug,20.00,\nD,Plate,7.00,2\n"


@pytest.fixture(autouse=True)
def catalogue(shop):
    import_bytes(FIRST)


@pytest.fixture
def announced(django_capture_on_commit_callbacks):
    def run(action):
        skus = []

        def listen(**signal):
            skus.extend(signal["skus"])

        products_changed.connect(listen)
        with django_capture_on_commit_callbacks(execute=True):
            action()
        return sorted(skus)

    return run


def on_sale():
    return {product.sku: str(product.price) for product in Product.objects.filter(active=True)}


def test_an_import_announces_only_what_changed(announced):
    assert announced(lambda: import_bytes(SECOND, retire_missing=True)) == ["A", "C", "D"]
    assert on_sale() == {"A": "12.00", "B": "20.00", "D": "7.00"}


def test_a_wrong_row_leaves_the_catalogue_as_it_was():
    with pytest.raises(MailroomError, match="Row 5"):
        import_bytes(SECOND + b"E,Cup,free,1\n")
    assert on_sale() == {"A": "10.00", "B": "20.00", "C": "5.00"}


def test_columns_that_a_file_lacks_are_kept():
    update_product("A", aliases=["beaker"])
    import_bytes(b"sku,name,price\nA,Mug,11\n")
    [mug] = suggest("beaker")
    assert (mug.price, mug.stock) == (Decimal(11), 5)


def test_the_command_prints_json_and_a_dry_run_changes_nothing(tmp_path, capsys):
    (path := tmp_path / "new.csv").write_bytes(SECOND)
    call_command("import_catalog", path, "--dry-run", "--json")
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert lines[1] == {"sku": "B", "name": "Jug", "price": "20.00", "stock": None}
    assert "D" not in on_sale()
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_catalog", tmp_path / "absent.csv")


def test_an_upload_is_previewed_and_then_imported(client, staff):
    client.force_login(staff)
    upload = {"file": SimpleUploadedFile("new.csv", SECOND)}
    page = client.post(reverse("admin:knowledge_product_import"), upload, follow=True)
    assert "10.00 → 12.00" in page.text
    assert "Retire the 1 product" in page.text
    assert "D" not in on_sale()
    client.post(page.request["PATH_INFO"], {"retire_missing": "on"})
    assert set(on_sale()) == {"A", "B", "D"}


def test_an_upload_shows_its_problems(client, staff):
    client.force_login(staff)
    upload = {"file": SimpleUploadedFile("new.csv", b"sku,name,price\nA,Mug,<b>\n")}
    page = client.post(reverse("admin:knowledge_product_import"), upload, follow=True)
    assert "Row 2, column 3 (price): “&lt;b&gt;” is not a number." in page.text


def test_a_viewer_cannot_import(client, viewer):
    client.force_login(viewer)
    assert client.get(reverse("admin:knowledge_product_import")).status_code == 403


def test_an_edit_in_the_admin_is_announced_and_searchable(client, owner, announced):
    client.force_login(owner)
    url = reverse("admin:knowledge_product_change", args=[Product.objects.get(sku="A").pk])
    form = {
        "sku": "A",
        "name": "Mug",
        "price": "9.50",
        "active": "on",
        "aliases": "beaker, tall\r\n\r\ncaneca",
    }
    assert announced(lambda: client.post(url, form)) == ["A"]
    assert suggest("beaker")[0].aliases == ["beaker, tall", "caneca"]
    assert "Mug" in client.get(reverse("admin:knowledge_product_changelist"), {"q": "caneca"}).text


def test_a_failing_source_keeps_its_message_and_the_next_is_imported_once_due(tmp_path):
    CatalogueSource.objects.create(location=str(tmp_path / "absent.csv"))
    CatalogueSource.objects.create(location=str(path := tmp_path / "erp.csv"))
    path.write_bytes(SECOND)
    sources.import_due()
    path.write_bytes(FIRST)
    sources.import_due()
    assert on_sale()["A"] == "12.00"
    [problem] = sources.problems()
    assert "Cannot read" in problem


def test_a_source_may_be_a_web_address(shop, tmp_path):
    (tmp_path / "erp.csv").write_bytes(SECOND)
    shop.allow_private_urls = True
    shop.save()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        CatalogueSource.objects.create(location=f"http://127.0.0.1:{server.server_port}/erp.csv")
        Thread(target=server.handle_request, daemon=True).start()
        sources.import_due()
    assert "D" in on_sale()
