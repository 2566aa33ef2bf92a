"""An index's vectors in Chroma: one collection for its sentences and one for its single words."""

import os
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, Literal

import chromadb
import httpx
from chromadb.api import ClientAPI
from chromadb.config import Settings
from chromadb.errors import ChromaError, NotFoundError
from langchain_chroma import Chroma

from config.errors import MailroomError
from config.services import chroma
from knowledge.documents.embeddings import embeddings_for
from knowledge.models import SearchIndex

Kind = Literal["sentences", "words"]
KINDS: tuple[Kind, ...] = ("sentences", "words")

SECONDS = 20
BATCH = 1000  # Chroma refuses more than 5,461 at once, and langchain-chroma does not split them
SLICE = 100
PAGE = 20_000


class StoreError(MailroomError):
    pass


class Store(Chroma):
    """langchain-chroma's store, with batches: many queries in a round trip, and no text encoded twice."""

    def size(self) -> int:
        return self._collection.count()

    def ids(self) -> set[str]:
        pages = range(0, self.size(), PAGE)
        return {key for page in pages for key in self.get(include=[], limit=PAGE, offset=page)["ids"]}

    def add_missing(self, texts: Mapping[str, str]) -> None:
        """Chroma files one slice while the next is being encoded."""
        assert self.embeddings is not None
        held = {key for batch in _batches(texts) for key in self.get(ids=batch, include=[])["ids"]}
        # By length, which spares the encoder padding.
        missing = sorted((key for key in texts if key not in held), key=lambda key: len(texts[key]))
        with ThreadPoolExecutor(1) as uploader:
            upload = None
            for ids in _batches(missing, SLICE):
                documents = [texts[key] for key in ids]
                vectors: list[Any] = self.embeddings.embed_documents(documents)
                if upload:
                    upload.result()
                upload = uploader.submit(self._collection.upsert, ids, vectors, documents=documents)
            if upload:
                upload.result()

    def remove(self, ids: Collection[str]) -> None:
        for batch in _batches(ids):
            self.delete(batch)

    def nearest(self, vectors: Sequence[Any], count: int) -> list[dict[str, float]]:
        """For each vector, the ids of the closest ones with their cosine similarity."""
        if not len(vectors):
            return []
        found = self._collection.query(list(vectors), n_results=count, include=["distances"])
        return [
            {key: 1 - distance for key, distance in zip(ids, distances, strict=True)}
            for ids, distances in zip(found["ids"], found["distances"] or [], strict=True)
        ]


def _batches(ids: Collection[str], size: int = BATCH) -> Iterator[list[str]]:
    listed = list(ids)
    return (listed[start : start + size] for start in range(0, len(listed), size))


_lock = threading.Lock()
_clients: dict[tuple[int, str], ClientAPI] = {}
_opened: dict[str, Store] = {}


@contextmanager
def opened(index: SearchIndex, kind: Kind, *, create: bool = False) -> Iterator[Store]:
    """Only indexing may create a collection: to a search, a new and empty one would look like no answer."""
    name = f"{kind}-{index.pk}"
    try:
        client = _client()
        if create or name not in _opened:
            _opened[name] = Store(
                name,
                embeddings_for(index.model if kind == "sentences" else ""),
                client=client,
                collection_configuration={"hnsw": {"space": "cosine", "ef_construction": 64}},
                create_collection_if_not_exists=create,
            )
        yield _opened[name]
    except (ChromaError, httpx.HTTPError) as error:
        _opened.pop(name, None)
        raise StoreError(f"Chroma failed at {chroma.url()}: {error or type(error).__name__}") from error


def drop(index: SearchIndex) -> None:
    for kind in KINDS:
        with opened(index, kind, create=True) as store, suppress(NotFoundError):
            store.delete_collection()
        _opened.pop(f"{kind}-{index.pk}", None)


def _client() -> ClientAPI:
    with _lock:
        # The private server's port can change, and a forked process must not share its parent's sockets.
        url = chroma.url().rstrip("/")
        if (key := (os.getpid(), url)) not in _clients:
            _clients.clear()
            _opened.clear()
            _clients[key] = _connect(url)
        return _clients[key]


def _connect(url: str) -> ClientAPI:
    # The client has no setting for a time-out, and makes its first requests while it is being built.
    httpx.get(f"{url}/api/v2/heartbeat", timeout=SECONDS).raise_for_status()
    try:
        client = chromadb.HttpClient(url, settings=Settings(anonymized_telemetry=False))
    except ValueError as error:
        raise StoreError(f"Chroma failed at {url}: {error}") from error
    client._server._session.timeout = httpx.Timeout(SECONDS)  # type: ignore[attr-defined]
    return client
