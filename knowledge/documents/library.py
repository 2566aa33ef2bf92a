"""Adds, changes and removes documents: from the server's files, from uploads and from the web."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from config.errors import MailroomError
from knowledge.documents import reading, tasks
from knowledge.models import Document
from knowledge.text import storable

WEB_PAGES_AT_ONCE = 10
ON_DISK = (Document.Origin.FILE, Document.Origin.SHOP)
# Documents that we cannot read, and whose owner should hear so. Pictures and the like are passed over.
OTHER_DOCUMENTS = (".doc", ".odt", ".rtf", ".pages", ".xls", ".xlsx", ".csv", ".pptx")


@dataclass
class Report:
    changed: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


@transaction.atomic
def save(document: Document) -> None:
    document.text = reading.tidy(document.text)
    document.save()
    tasks.index_soon()


@transaction.atomic
def remove(documents: QuerySet[Document]) -> None:
    documents.delete()
    tasks.index_soon()


def free_name(name: str) -> str:
    """`name`, or `name (2)` and so on when a document already has it."""
    name = storable(name)[-480:]
    suffix = next((ending for ending in reading.READERS if name.endswith(ending)), "")
    candidate, number = name, 1
    while Document.objects.filter(name=candidate).exists():
        number += 1
        candidate = f"{name.removesuffix(suffix)} ({number}){suffix}"
    return candidate


def add_paths(paths: Iterable[str], report: Report) -> None:
    """Files, folders and web addresses. The caller updates the index."""
    for given in paths:
        if given.startswith(("https://", "http://")):
            _add_web_page(given, report)
        elif (path := Path(given).expanduser().resolve()).is_dir():
            under = Document.objects.filter(path__startswith=f"{_stored(path)}{os.sep}")
            _sync_folder(
                path, {Path(known.path): known for known in under.defer("text")}, Document.Origin.FILE, report
            )
        elif path.is_file():
            known = Document.objects.filter(path=_stored(path)).first()
            _read_file(path, known or _new(path.name, Document.Origin.FILE), report)
        else:
            report.problems.append(f"{given}: there is no such file or folder.")


def replace_shop_documents(folder: Path, report: Report) -> None:
    """A shop has one folder of policies, wherever it has been moved to."""
    folder = folder.resolve()
    earlier = Document.objects.filter(Q(origin=Document.Origin.SHOP) | Q(folder=_stored(folder))).defer(
        "text"
    )
    known = {folder / Path(document.path).relative_to(document.folder): document for document in earlier}
    _sync_folder(folder, known, Document.Origin.SHOP, report)


def reread_files(report: Report) -> None:
    """Look again at every file and folder given before. Where the folder itself is gone, the text stays."""
    on_disk = Document.objects.filter(origin__in=ON_DISK).defer("text").order_by("pk")
    folders: dict[str, list[Document]] = {}
    for document in on_disk:
        folders.setdefault(document.folder, []).append(document)
    for document in folders.pop("", []):
        if (path := Path(document.path)).is_file():
            _read_file(path, document, report)
        elif path.parent.is_dir():
            document.delete()
            report.removed += 1
    taken = {document.path for document in on_disk}
    for name, documents in folders.items():
        if Path(name).is_dir():
            known = {Path(document.path): document for document in documents}
            others = taken - {document.path for document in documents}
            _sync_folder(Path(name), known, documents[0].origin, report, leave=others)


def _sync_folder(
    folder: Path, known: dict[Path, Document], origin: str, report: Report, leave: Iterable[str] = ()
) -> None:
    files = {Path(_stored(path)): path for path in _files_in(folder, report)}
    gone = [document.pk for path, document in known.items() if path not in files]
    Document.objects.filter(pk__in=gone).delete()
    report.removed += len(gone)
    for stored in sorted(files.keys() - set(map(Path, leave))):
        path = files[stored]
        document = known.get(stored) or _new(_stored(path.relative_to(folder)), origin)
        if origin == Document.Origin.SHOP or not document.pk:
            document.origin, document.folder = origin, _stored(folder)
        _read_file(path, document, report)


def _files_in(folder: Path, report: Report) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        # Carrying on would take the unreadable folder's documents for deleted.
        raise MailroomError(f"{error.filename}: {error.strerror}.") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        for path in (Path(parent, name) for name in names if not name.startswith((".", "~$"))):
            if path.suffix.lower() in reading.READERS and path.is_file():
                yield path
            elif path.suffix.lower() in OTHER_DOCUMENTS:
                report.skipped.append(_stored(path))


def _stored(path: Path) -> str:
    return storable(str(path))


def _new(name: str, origin: str) -> Document:
    return Document(name=free_name(name), origin=origin)


def _read_file(path: Path, document: Document, report: Report) -> None:
    try:
        reading.check_size(path.stat().st_size)
        content = path.read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        if (digest, _stored(path), "") == (document.file_hash, document.path, document.problem):
            return
        if digest != document.file_hash:
            document.text, document.file_hash = reading.read(content, path.name), digest
            report.changed += 1
        document.problem = ""
    except (OSError, MailroomError) as error:
        document.problem = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        report.problems.append(f"{_stored(path)}: {document.problem}")
    document.path = _stored(path)
    if document.text or path.suffix.lower() in reading.READERS:
        document.save()


def read_web_page(url: str) -> str:
    from knowledge.fetch import fetch

    page = fetch(url, limit_bytes=reading.LIMIT_BYTES)
    return reading.read(page.content, urlsplit(page.url).path, content_type=page.content_type)


def name_for(url: str) -> str:
    parts = urlsplit(url)
    return free_name(f"{parts.hostname}{parts.path}".rstrip("/"))


def _add_web_page(url: str, report: Report) -> None:
    try:
        text = read_web_page(url)
    except MailroomError as error:
        report.problems.append(f"{url}: {error}")
        return
    document = Document.objects.filter(url=url).first() or Document(name=name_for(url), url=url)
    report.changed += text != document.text
    document.origin, document.text, document.problem = Document.Origin.WEB, text, ""
    document.fetched_at = timezone.now()
    document.save()


def refresh_web_pages() -> None:
    long_ago = timezone.now() - timedelta(hours=settings.MAILROOM_WEB_PAGE_HOURS)
    due = Document.objects.filter(
        Q(fetched_at__lte=long_ago) | Q(fetched_at=None), origin=Document.Origin.WEB
    )
    for document in due.order_by("fetched_at")[:WEB_PAGES_AT_ONCE]:
        _refresh_web_page(document)
    if due.filter(fetched_at=None).exists():
        tasks.fetch_soon()


@transaction.atomic
def fetch_soon(documents: QuerySet[Document]) -> None:
    documents.filter(origin=Document.Origin.WEB).update(fetched_at=None)
    tasks.fetch_soon()


def _refresh_web_page(document: Document) -> None:
    """A page that cannot be fetched keeps its last text, and shows the problem."""
    row, now = Document.objects.filter(pk=document.pk, url=document.url), timezone.now()
    try:
        text = read_web_page(document.url)
    except MailroomError as error:
        row.update(problem=str(error), fetched_at=now)
        return
    with transaction.atomic():
        row.update(problem="", fetched_at=now)
        if row.exclude(text=text).update(text=text, updated_at=now):
            tasks.index_soon()
