"""Brings the search index up to date with the documents and saved answers.

Vectors go in before the rows that refer to them and come out after, and a source's rows are swapped in
one transaction. So a search, or a run that is cut off, always finds each document whole, old or new.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, F, Func, Model, OuterRef, QuerySet, Value
from django.db.models.functions import Concat, Length

from config.errors import MailroomError
from knowledge import languages
from knowledge.documents import store
from knowledge.documents.passages import encoded_texts, passages_of
from knowledge.models import Document, Passage, SavedAnswer, SearchIndex, Shop

RECIPE = 6  # raise it when a change to the code alters the rows made from the same text
LOCK = 0x696E646578
BATCH_CHARACTERS = 120_000
AT_ONCE = 1000  # passages; after so many the encoder waits for Chroma
COLUMNS: dict[store.Kind, str] = {"sentences": "vector_ids", "words": "words"}

Source = Document | SavedAnswer
Progress = Callable[[int, int], None]


class IndexBusy(MailroomError):
    pass


@dataclass(frozen=True)
class Outcome:
    indexed: int  # documents and saved answers
    restored: int  # vectors that Chroma had lost
    passages: int


@dataclass(frozen=True)
class _Lot:
    kind: type[Source]
    ids: list[int]
    size: int
    passages: list[Passage]
    vectors: list[Future[None]]


def update(
    *, full: bool = False, wait: bool = True, progress: Progress = lambda done, total: None
) -> Outcome:
    """`progress` is told the characters done and due. It may raise: the next run carries on from there."""
    with _alone(wait):
        index = _index_to_fill(full)
        indexed = 0
        # Again and again, because a task that found this run under way has left its change to it.
        while due := _due(index):
            _index_sources(index, due, progress)
            indexed += len(due)
        restored = _reconcile(index, progress)
        if not index.active:
            _switch_to(index)
        _drop(SearchIndex.objects.filter(active=False))
        return Outcome(indexed, restored, index.passages.count())


@contextmanager
def _alone(wait: bool) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {'pg_advisory_lock' if wait else 'pg_try_advisory_lock'}(%s)", [LOCK])
        if cursor.fetchone() == (False,):
            raise IndexBusy("Another process is indexing.")
    try:
        yield
    finally:
        if connection.is_usable():
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK])


def _index_to_fill(full: bool) -> SearchIndex:
    model = settings.MAILROOM_EMBEDDING_MODEL
    usable = SearchIndex.objects.filter(model=model).exclude(active=False, whole=True).order_by("-active")
    if not full and (index := usable.first()):
        return index
    # The very first index has no older one to stand in for it, so it answers as it fills.
    first = not SearchIndex.objects.filter(active=True).exists()
    return SearchIndex.objects.create(model=model, active=first, whole=first)


@cache
def recipe() -> str:
    """Changes with the glossary too, so that an upgrade makes the rows again. Their vectors are kept."""
    data = [languages.words(topic, code) for topic in ("documents", "policies") for code in languages.CODES]
    return hashlib.sha256(repr([RECIPE, data]).encode()).hexdigest()[:8]


def _due(index: SearchIndex) -> list[tuple[type[Source], int, int]]:
    """The kind, id and size of each source that the index lacks as it now is."""
    current = index.passages.filter(version=Concat(OuterRef("content_hash"), Value(recipe())))
    answers = SavedAnswer.objects.filter(~Exists(current.filter(saved_answer=OuterRef("pk"))))
    documents = Document.objects.filter(~Exists(current.filter(document=OuterRef("pk")))).exclude(text="")
    return [
        *((SavedAnswer, pk, size) for pk, size in answers.values_list("pk", Length("answer"))),
        *((Document, pk, size) for pk, size in documents.values_list("pk", Length("text"))),
    ]


def _index_sources(index: SearchIndex, due: list[tuple[type[Source], int, int]], progress: Progress) -> None:
    SearchIndex.objects.filter(pk=index.pk).update(sizes={})
    index.sizes = {}
    language, total, done = Shop.current().language, sum(size for *_, size in due), 0
    progress(done, total)
    encoding = ThreadPoolExecutor(1)
    try:
        # One lot is being encoded while the next is cut into passages and the last is stored.
        lots = (_begin(index, *batch, language, encoding) for batch in _batches(due))
        for lot, _following in pairwise(chain(lots, [None])):
            assert lot is not None
            for finished, vectors in enumerate(lot.vectors):
                vectors.result()
                progress(done + lot.size * finished // len(lot.vectors), total)
            _swap_rows(index, lot.kind, lot.ids, lot.passages)
            done += lot.size
            progress(done, total)
    finally:
        encoding.shutdown(cancel_futures=True)


def _begin(
    index: SearchIndex, kind: type[Source], ids: list[int], size: int, language: str, encoding: Executor
) -> _Lot:
    sources: list[Source] = list(kind.objects.filter(pk__in=ids))
    passages = []
    for source in sources:
        for passage in passages_of(source, language):
            passage.index, passage.version = index, f"{source.content_hash}{recipe()}"
            passages.append(passage)
    parts = (passages[start : start + AT_ONCE] for start in range(0, len(passages), AT_ONCE))
    return _Lot(kind, ids, size, passages, [encoding.submit(_add_vectors, index, part) for part in parts])


def _batches(due: list[tuple[type[Source], int, int]]) -> Iterator[tuple[type[Source], list[int], int]]:
    ids, characters = [], 0
    for position, (kind, pk, size) in enumerate(due, 1):
        ids.append(pk)
        characters += size
        if characters >= BATCH_CHARACTERS or position == len(due) or due[position][0] is not kind:
            yield kind, ids, characters
            ids, characters = [], 0


def _add_vectors(index: SearchIndex, passages: Iterable[Passage]) -> None:
    texts: dict[store.Kind, dict[str, str]] = {"sentences": {}, "words": {}}
    for passage in passages:
        texts["sentences"].update(zip(passage.vector_ids, encoded_texts(passage), strict=True))
        texts["words"].update((word, word) for word in passage.words)
    for kind in store.KINDS:
        with store.opened(index, kind, create=True) as vectors:
            vectors.add_missing(texts[kind])


@transaction.atomic
def _swap_rows(index: SearchIndex, kind: type[Model], ids: list[int], passages: list[Passage]) -> None:
    field = "document" if kind is Document else "saved_answer"
    # A source may have been deleted while it was being encoded.
    alive = set(
        kind._default_manager.filter(pk__in=ids).select_for_update(no_key=True).values_list("pk", flat=True)
    )
    index.passages.filter(**{f"{field}__in": ids}).delete()
    Passage.objects.bulk_create(
        [row for row in passages if getattr(row, f"{field}_id") in alive], batch_size=500
    )


def _sizes(index: SearchIndex) -> dict[str, int]:
    sizes = {"passages": index.passages.count()}
    for kind in store.KINDS:
        with store.opened(index, kind, create=True) as vectors:
            sizes[kind] = vectors.size()
    return sizes


def _reconcile(index: SearchIndex, progress: Progress) -> int:
    """Remove the vectors that no passage needs any more, and restore those that Chroma has lost."""
    sizes = _sizes(index)
    if sizes == index.sizes:
        return 0
    restored = 0
    for kind, column in COLUMNS.items():
        wanted = set(
            index.passages.values_list(
                Func(F(column), function="unnest", output_field=Passage.text.field), flat=True
            )
        )
        with store.opened(index, kind) as vectors:
            held = vectors.ids()
            vectors.remove(held - wanted)
        sizes[kind] = len(wanted)
        if lost := wanted - held:
            restored += len(lost)
            lacking = [
                pk for pk, keys in index.passages.values_list("pk", column) if not lost.isdisjoint(keys)
            ]
            for start in range(0, len(lacking), AT_ONCE):
                progress(start, len(lacking))
                _add_vectors(index, index.passages.filter(pk__in=lacking[start : start + AT_ONCE]))
    SearchIndex.objects.filter(pk=index.pk).update(sizes=sizes)
    return restored


@transaction.atomic
def _switch_to(index: SearchIndex) -> None:
    SearchIndex.objects.filter(active=True).update(active=False)
    SearchIndex.objects.filter(pk=index.pk).update(active=True, whole=True)


def _drop(indexes: QuerySet[SearchIndex]) -> None:
    for index in indexes:
        store.drop(index)
        index.delete()
