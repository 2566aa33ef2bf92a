"""Indexing as the commands show it."""

from django.core.management.base import OutputWrapper
from rich.console import Console
from rich.progress import Progress

from config.errors import MailroomError
from knowledge.documents import index
from knowledge.documents.library import Report
from knowledge.models import Document


def update_index(report: Report, stdout: OutputWrapper, *, full: bool = False) -> None:
    """Index what could be read, and only then fail over what could not."""
    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task("Indexing", total=None)
        outcome = index.update(
            full=full, progress=lambda done, due: bar.update(task, completed=done, total=due)
        )
        bar.update(task, completed=1, total=1)
    stdout.write(
        f"Documents: {Document.objects.exclude(text='').count()} in {outcome.passages} passages; "
        f"{outcome.indexed} indexed now, {report.removed} removed."
    )
    if outcome.restored:
        stdout.write(f"Chroma had lost {outcome.restored} vectors; they were rebuilt.")
    for name in report.skipped:
        stdout.write(f"Skipped {name}: only Markdown, text, HTML, PDF and DOCX are read.")
    if report.problems:
        raise MailroomError("\n".join(["The rest is indexed, but not these:", *report.problems]))
