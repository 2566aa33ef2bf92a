import io
import json
import shutil
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from knowledge.documents import tasks
from knowledge.documents.search import search
from knowledge.models import Document, Product, Shop
from tests.documents import DELIVERY, RETURNS, pdf, run_queued_tasks
from tests.servers.web import web_site

pytestmark = pytest.mark.django_db
PROFILE = {"name": "Padaria São João", "address": "oi@example.com", "currency": "brl", "language": "pt-BR"}


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


def names():
    return list(Document.objects.values_list("name", flat=True))


@pytest.fixture
def folder(tmp_path):
    (policies := tmp_path / "shop" / "policies").mkdir(parents=True)
    (policies / "delivery.md").write_text(DELIVERY)
    (policies / "returns.txt").write_text(RETURNS)
    (policies.parent / "shop.json").write_text(json.dumps(PROFILE, ensure_ascii=False), encoding="utf-8-sig")
    (policies.parent / "catalog.csv").write_text("sku,name,price,stock\nP1,Bread,4.50,10\n")
    return policies


def test_reindex_follows_a_folder_as_it_changes(folder):
    (folder / "~$lock.docx").write_bytes(b"x")
    (folder / "old.doc").write_bytes(b"x")
    assert "Skipped" in run("reindex", folder)
    assert "0 indexed now" in run("reindex", folder)
    (folder / "delivery.md").unlink()
    (folder / "returns.txt").write_text(RETURNS.replace("14", "21"))
    assert "1 indexed now, 1 removed" in run("reindex")
    assert ["21 days" in hit.text for hit in search("refund")] == [True]


def test_documents_outlive_a_folder_that_is_gone(folder):
    run("reindex", folder)
    shutil.rmtree(folder)
    run("reindex", "--full")
    assert names() == ["delivery.md", "returns.txt"]


def test_files_of_one_name_in_two_folders_are_both_kept(folder, tmp_path):
    (other := tmp_path / "delivery.md").write_text("We deliver by bicycle.")
    run("reindex", folder, other)
    run("reindex", other)
    assert set(names()) == {"delivery.md", "delivery (2).md", "returns.txt"}


def test_a_bad_file_is_named_and_the_rest_are_indexed(folder):
    (folder / "scan.pdf").write_bytes(pdf([]))
    with pytest.raises(CommandError, match=r"(?s)scan\.pdf.*scanned.*nowhere: there is no such"):
        run("reindex", folder, folder / "nowhere")
    assert search("refund")[0].file == "returns.txt"
    assert "scanned" in Document.objects.get(name="scan.pdf").problem


def test_a_file_that_turns_bad_keeps_its_last_text(folder):
    run("reindex", folder)
    (folder / "returns.txt").write_text("")
    with pytest.raises(CommandError, match="no text"):
        run("reindex")
    assert "14 days" in search("refund")[0].text


def test_a_web_page_is_fetched_again_when_it_is_old(shop):
    Shop.objects.update(allow_private_urls=True)

    def a_day_later():
        Document.objects.update(fetched_at=timezone.now() - timedelta(hours=25))
        tasks.refresh_web_pages()
        run_queued_tasks()

    with web_site() as site:
        run("reindex", site.serve("/returns", b"<p>Refunds take 5 days.</p>", content_type="text/html"))
        site.serve("/returns", b"<p>Refunds take 9 days.</p>", content_type="text/html")
        tasks.refresh_web_pages()
        assert len(site.requests) == 1
        a_day_later()
        site.pages.clear()
        a_day_later()
    assert search("refund")[0].text == "Refunds take 9 days."
    assert "404" in Document.objects.get().problem


def test_load_shop_is_safe_to_repeat_even_from_another_place(folder, tmp_path):
    run("load_shop", folder.parent)
    moved = shutil.copytree(folder.parent, tmp_path / "moved")
    (moved / "policies" / "delivery.md").unlink()
    assert "0 indexed now, 1 removed" in run("load_shop", moved)
    shop = Shop.objects.get()
    assert (shop.name, shop.currency, shop.language) == ("Padaria São João", "BRL", "pt")
    assert (names(), Product.objects.count()) == (["returns.txt"], 1)


@pytest.mark.parametrize(
    ("profile", "reason"),
    [
        ('{"name": }', "line 1, column 10"),
        ("[]", "must hold an object"),
        (json.dumps(PROFILE | {"timezone": "Mars"}), "not a time zone"),
        (json.dumps(PROFILE | {"currency": 5}), '"currency" must be text'),
        (json.dumps({"name": "A"}), '"address"'),
    ],
)
def test_a_bad_profile_is_explained_and_changes_nothing(folder, profile, reason):
    (folder.parent / "shop.json").write_text(profile)
    with pytest.raises(CommandError, match=reason):
        run("load_shop", folder.parent)
    assert not Shop.objects.exists()
    assert not names()
