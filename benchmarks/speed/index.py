"""A full re-index against the bare encoder, and one with nothing changed against the full one."""

import io
import random
import re
import time
from collections.abc import Callable
from contextlib import redirect_stderr
from pathlib import Path
from statistics import median

from django.conf import settings
from django.core.management import call_command

from benchmarks.speed import copies, shop
from benchmarks.speed.table import Row, duration, time_ratio
from knowledge import encoder
from knowledge.documents import library
from knowledge.documents.passages import encoded_texts, passages_of
from knowledge.models import Document

SENTENCES = 2
REPEATS = 5
SAMPLED = 10


def measure(documents: int) -> list[Row]:
    _reindex()  # loads the libraries, and connects to Chroma
    encoder.encode(["Loads the model."])
    library.add_paths([str(_write(documents))], library.Report())
    passages = [passage for document in Document.objects.all() for passage in passages_of(document, "es")]
    texts = list(dict.fromkeys(text for passage in passages for text in encoded_texts(passage)))

    # Half before and half after, so that a machine that speeds up or slows down favours neither.
    bare = _timed(lambda: encoder.encode(texts[::2]))
    whole = SAMPLED * _timed(lambda: encoder.encode([passage.text for passage in passages[::SAMPLED]]))
    full = _timed(lambda: _reindex("--full"))
    bare += _timed(lambda: encoder.encode(texts[1::2]))
    copies.settle()
    unchanged = median(_timed(_reindex) for _ in range(REPEATS))

    about_full = (
        f"`reindex --full` on {documents:,} short files and the shop's policies, without Python's start-up. "
        f"The encoder got the same {len(passages):,} passages as the index cuts them, in {len(texts):,} "
        f"sentences under their headings; as whole passages, by a sample, it would take {duration(whole)}."
    )
    about_unchanged = f"the median of {REPEATS}, each of which reads all {documents:,} files again."
    return [
        time_ratio("full re-index", full, bare, at_most=1.3, note=about_full),
        time_ratio("re-index with nothing changed", unchanged, full, at_most=0.05, note=about_unchanged),
    ]


def _write(documents: int) -> Path:
    """Sentences of real policies under headings that never repeat, so that each needs its own vector."""
    sources = [*(shop.FOLDER / "policies").glob("*.md"), *(shop.FOLDER.parents[1] / "questions").glob("*.md")]
    chance, folder = random.Random(1), Path(settings.MAILROOM_HOME, "documents")
    folder.mkdir()
    material = []
    for text in (path.read_text(encoding="utf-8") for path in sorted(sources)):
        sentences = re.findall(r"(?:^|(?<=\. ))[A-Z][^.\n|#]{30,}\.", text, re.MULTILINE)
        if (headings := re.findall(r"^#+ (.+[^?])$", text, re.MULTILINE)) and len(sentences) >= SENTENCES:
            material.append((headings, sentences))
    for number in range(documents):
        headings, sentences = chance.choice(material)
        heading, body = chance.choice(headings).strip(), " ".join(chance.sample(sentences, SENTENCES))
        text = f"# {heading} {number}\n\n{body}\n"
        (folder / f"{number}.md").write_text(text, encoding="utf-8")
    return folder


def _reindex(*options: str) -> None:
    with redirect_stderr(io.StringIO()):  # its progress bar
        call_command("reindex", *options, stdout=io.StringIO())


def _timed(work: Callable[[], object]) -> float:
    encoder._recent.clear()  # or one side would find the other's vectors there
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
