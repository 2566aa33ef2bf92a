import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from knowledge.documents import unanswered
from knowledge.documents.search import search
from knowledge.models import Document, SavedAnswer, Shop, UnansweredQuestion, Wording
from knowledge.wording import Phrases, shipped
from tests.documents import RETURNS, indexed, pdf, run_queued_tasks, word_file
from tests.servers.web import web_site


def page(name, *args):
    return reverse(f"admin:knowledge_{name}", args=args)


@pytest.fixture
def browser(client, owner):
    client.force_login(owner)
    return client


def test_an_empty_list_offers_only_what_can_be_done(browser):
    def shown(name, **query):
        return BeautifulSoup(browser.get(page(f"{name}_changelist"), query).text, "lxml").select_one(
            ".empty-state"
        )

    assert shown("document").a["href"] == page("document_add")
    assert shown("unansweredquestion").a is None
    assert shown("document", q="returns").a.text == "Clear search and filters"


def test_uploaded_files_become_searchable(browser):
    uploads = [
        SimpleUploadedFile("returns.md", RETURNS.encode("utf-16")),
        SimpleUploadedFile("hours.docx", word_file("Opening hours", "We open at 9 on Saturdays.")),
    ]
    listing = browser.post(page("document_add"), {"uploads": uploads}, follow=True).text
    assert "Being indexed" in listing
    assert "These were added too: hours.docx." in listing
    run_queued_tasks()
    assert "Being indexed" not in browser.get(page("document_changelist")).text
    assert search("Are you open on Saturday?")[0].file == "hours.docx"


@pytest.mark.parametrize(
    ("name", "reason"), [("scan.pdf", "seems to be scanned"), ("old.pdf", "already a document")]
)
def test_a_refused_upload_says_why_and_keeps_nothing(browser, name, reason):
    Document.objects.create(name="old.pdf", text="Old.")
    bad = SimpleUploadedFile(name, pdf([] if name == "scan.pdf" else ["New."]))
    response = browser.post(page("document_add"), {"uploads": [SimpleUploadedFile("a.md", b"Fine."), bad]})
    assert reason in response.text
    assert Document.objects.count() == 1


def test_a_document_is_written_changed_and_deleted(browser):
    browser.post(page("document_add"), {"name": "Returns", "text": "Refunds take\r\n5 days."})
    pk = Document.objects.get(text="Refunds take\n5 days.").pk
    browser.post(page("document_change", pk), {"name": "Returns", "text": "Refunds take 9 days."})
    run_queued_tasks()
    assert search("refund")[0].text == "Refunds take 9 days."
    browser.post(page("document_delete", pk), {"post": "yes"})
    assert search("refund") == []


def test_a_private_page_is_taken_only_once_the_owner_allows_it(browser, shop):
    with web_site() as site:
        form = {"url": site.serve("/faq", b"<p>We open at 9.</p>", content_type="text/html")}
        assert "private address" in browser.post(page("document_add"), form).text
        Shop.objects.update(allow_private_urls=True)
        browser.post(page("document_add"), form)
        document = Document.objects.get(name="127.0.0.1/faq", text="We open at 9.")
        site.serve("/faq", b"<p>We open at 8.</p>", content_type="text/html")
        browser.post(page("document_changelist"), {"action": "fetch_again", "_selected_action": document.pk})
        run_queued_tasks()
    assert Document.objects.get().text == "We open at 8."


def test_a_viewer_reads_documents_and_changes_nothing(client, viewer, shop):
    indexed(returns=RETURNS)
    client.force_login(viewer)
    change = page("document_change", Document.objects.get().pk)
    assert "14 days" in client.get(change).text
    for url in (
        change,
        page("wording_changelist"),
        page("unansweredquestion_changelist"),
        page("shop_change", 1),
    ):
        assert client.post(url, {"name": "x", "text": "x"}).status_code == 403


def test_unanswered_questions_are_listed_by_how_often_they_come_and_answered_there(client, staff):
    asked = [
        ("Is there parking?", "en"),
        ("Do you gift wrap?", "en"),
        ("Vocês embrulham para presente?", "pt"),
    ]
    for message_id, (question, language) in enumerate(asked):
        unanswered.record(question, language=language, message_id=message_id)
        unanswered.record(question, language=language, message_id=message_id)
    client.force_login(staff)
    listed = list(client.get(page("unansweredquestion_changelist")).context["cl"].result_list)
    assert [(row.text, row.count) for row in listed] == [("Do you gift wrap?", 2), ("Is there parking?", 1)]

    change = page("unansweredquestion_change", listed[0].pk)
    assert "embrulham" in client.get(change).text
    client.post(change, {"text": "Can you gift wrap an order?", "language": "en", "answer": "Yes, for £2."})
    assert SavedAnswer.objects.values_list("answer", "message_id").get() == ("Yes, for £2.", 1)
    assert UnansweredQuestion.objects.get().text == "Is there parking?"


def test_the_shop_page_is_one_form(browser):
    form = {
        "name": "Aurora",
        "address": "a@example.com",
        "currency": "eur",
        "timezone": "Europe/Lisbon",
        "language": "pt",
    }
    browser.post(browser.get(page("shop_changelist")).url, form)
    assert Shop.objects.get().currency == "EUR"
    assert (
        browser.get(page("shop_changelist")).url
        == browser.get(page("shop_add"), follow=True).request["PATH_INFO"]
        == page("shop_change", 1)
    )


def test_the_owner_rewrites_a_sentence_and_restores_it(browser):
    url, key = page("wording_changelist") + "?language=es", "answers.missing"
    assert set(browser.get(url).context["form"].fields) == set(shipped("es"))
    assert "cannot use $price" in browser.post(url, {key: "falta $price"}).text
    browser.post(url, shipped("es") | {key: "falta: $number (US$ 5)"})
    assert Wording.objects.count() == 1
    assert Phrases("es")(key, number=2) == "falta: 2 (US$ 5)"
    browser.post(url, shipped("es"))
    assert not Wording.objects.exists()
