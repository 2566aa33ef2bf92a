import json

import pytest

from config import database
from config.services import chroma
from knowledge import encoder
from knowledge.documents import answers, index, library, store, tasks
from knowledge.documents.embeddings import EmbeddingError
from knowledge.documents.search import search
from knowledge.models import Document, SavedAnswer, SearchIndex
from tests.documents import DELIVERY, RETURNS, indexed, run_queued_tasks, stored_texts
from tests.servers.web import web_site

pytestmark = pytest.mark.django_db
REFUND = "When will I get my refund?"


@pytest.fixture
def encoded(monkeypatch):
    texts, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda batch: (texts.extend(batch), encode(batch))[1])
    return texts


def test_only_what_changed_is_encoded_again(encoded):
    indexed(delivery=DELIVERY, returns=RETURNS)
    encoded.clear()
    assert index.update().indexed == 0
    assert indexed(returns=RETURNS.replace("14", "21")).indexed == 1
    assert encoded == ["Refunds: Refunds reach your card within 21 days."]
    assert not any("14" in text for text in stored_texts())


def test_a_change_is_indexed_in_the_background():
    library.save(Document(name="returns", text=RETURNS))
    assert search(REFUND) == []
    assert run_queued_tasks() == 1
    assert search(REFUND)[0].answers


def test_a_deleted_document_stops_answering_at_once_and_then_loses_its_vectors():
    indexed(delivery=DELIVERY, returns=RETURNS)
    library.remove(Document.objects.filter(name="returns.md"))
    assert {hit.file for hit in search(REFUND)} == {"delivery.md"}
    run_queued_tasks()
    assert not any("Refunds" in text for text in stored_texts())
    assert "cakes" not in stored_texts("words")


def test_erasing_a_message_removes_its_saved_answer_and_vectors():
    answers.save_answer(question="Do you bake for Zelda?", answer="Yes.", language="en", message_id=7)
    run_queued_tasks()
    assert "zelda" in stored_texts("words")
    answers.forget_messages([7])
    run_queued_tasks()
    assert not SavedAnswer.objects.exists()
    assert stored_texts() == stored_texts("words") == []


def test_a_full_run_answers_from_the_old_index_until_it_switches():
    indexed(returns=RETURNS)
    old = SearchIndex.objects.get()
    Document.objects.update(text=RETURNS.replace("14", "21"))
    meanwhile = []
    index.update(full=True, progress=lambda done, due: meanwhile.append(search(REFUND)[0].text))
    assert meanwhile
    assert all("14 days" in text for text in meanwhile)
    assert "21 days" in search(REFUND)[0].text
    assert SearchIndex.objects.get() != old
    with pytest.raises(store.StoreError), store.opened(old, "sentences"):
        pass


@pytest.mark.parametrize("full", [True, False])
def test_an_interrupted_run_leaves_the_old_index_intact(full, monkeypatch):
    indexed(returns=RETURNS)
    Document.objects.update(text=RETURNS.replace("14", "21"))

    def interrupt(*args):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(index, "_swap_rows", interrupt)
        with pytest.raises(KeyboardInterrupt):
            index.update(full=full)
    hit = search(REFUND)[0]
    assert ("14 days" in hit.text, hit.answers, hit.by_terms_alone) == (True, True, False)
    index.update()
    assert "21 days" in search(REFUND)[0].text
    assert SearchIndex.objects.count() == 1


def test_a_background_run_that_runs_out_of_time_is_carried_on(settings):
    settings.MAILROOM_TASK_SECONDS = 0
    for number in range(2):
        Document.objects.create(name=f"{number}.md", text=RETURNS.replace("14", str(number)))
    tasks.index_soon()
    rounds = 0
    while run_queued_tasks():
        rounds += 1
        assert rounds < 10
    assert rounds > 1
    assert len(search(REFUND)) == 2


@pytest.mark.parametrize("loss", ["collections", "vectors"])
def test_a_lost_chroma_is_noticed_and_rebuilt_from_postgres(loss):
    indexed(delivery=DELIVERY, returns=RETURNS)
    active, before = SearchIndex.objects.get(), sorted(stored_texts())
    if loss == "collections":
        store.drop(active)
    else:
        with store.opened(active, "sentences") as vectors:
            vectors.remove(vectors.ids())
    hit = search(REFUND)[0]
    assert (hit.file, hit.answers, hit.by_terms_alone) == ("returns.md", True, True)
    run_queued_tasks()
    assert sorted(stored_texts()) == before
    assert not search(REFUND)[0].by_terms_alone


def test_search_goes_on_when_chroma_cannot_be_reached(monkeypatch):
    indexed(returns=RETURNS)
    with web_site() as broken:
        monkeypatch.setattr(chroma, "url", lambda: broken.url)
        assert search(REFUND)[0].by_terms_alone
        with pytest.raises(store.StoreError, match="Chroma failed"):
            index.update()


def test_a_task_leaves_the_work_to_a_run_that_is_under_way():
    Document.objects.create(name="returns.md", text=RETURNS)
    with database.connect() as other:
        other.execute("SELECT pg_advisory_lock(%s)", [index.LOCK])
        tasks.update_index()
        assert not SearchIndex.objects.exists()
        other.execute("SELECT pg_advisory_unlock(%s)", [index.LOCK])


@pytest.fixture
def embedder(settings):
    """Speaks Ollama's protocol, with vectors of another size than the built-in ones."""

    def embed(sent):
        vectors = encoder.encode(json.loads(sent)["input"])[:, :128]
        yield json.dumps({"embeddings": vectors.tolist()}).encode()

    with web_site() as site:
        site.serve("/api/embed", embed)
        settings.OLLAMA_URL = site.url
        yield site


def test_naming_an_ollama_model_builds_a_new_index_with_its_prefixes(settings, embedder):
    indexed(delivery=DELIVERY, returns=RETURNS)
    settings.MAILROOM_EMBEDDING_MODEL = "nomic-embed-text"
    assert search(REFUND)[0].answers
    assert not embedder.requests
    index.update()
    assert SearchIndex.objects.get().model == "nomic-embed-text"
    assert search(REFUND)[0].file == "returns.md"
    *documents, question = (text for *_, sent in embedder.requests for text in json.loads(sent)["input"])
    assert all(text.startswith("search_document: ") for text in documents)
    assert question == f"search_query: {REFUND}"

    embedder.pages.clear()
    hit = search(REFUND)[0]
    assert (hit.file, hit.by_terms_alone) == ("returns.md", True)


def test_a_model_that_ollama_lacks_leaves_the_old_index_answering(settings, embedder):
    indexed(returns=RETURNS)
    embedder.serve("/api/embed", b'{"error": "model not found"}', status=404)
    settings.MAILROOM_EMBEDDING_MODEL = "missing"
    with pytest.raises(EmbeddingError, match="ollama pull missing"):
        index.update()
    assert not search(REFUND)[0].by_terms_alone
