import gc
import importlib
import os
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from config import forking
from config.commands import MailroomCommand
from config.errors import MailroomError
from triage import queues
from triage.workers import WatchfulSentinel

# With Python's 700, the ORM's short-lived objects set off many collections for each mail.
OBJECTS_BETWEEN_COLLECTIONS = 10_000


class Command(MailroomCommand):
    help = "Runs django-q2 workers: for mail, or with Q_CLUSTER_NAME=approvals for approvals and sending."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "MAILROOM_WORKERS sets how many mail workers there are."

    def handle(self, *args: Any, **options: Any) -> None:
        for_approvals = os.environ.get("Q_CLUSTER_NAME") == queues.APPROVALS
        # Loaded once before forking, so that workers share the memory and a replacement starts at once.
        importlib.import_module("triage.tasks")
        from agents.chat import patience

        patience.hurry()
        if not for_approvals:
            _load_what_reads_mail()
        forking.get_ready()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        sentinel = WatchfulSentinel("approvals" if for_approvals else "workers")
        sentinel.start()  # type: ignore[no-untyped-call]


def _load_what_reads_mail() -> None:
    """All but the encoder's network, whose thread would not survive the fork."""
    for module in ("agents.classifier.reading", "agents.mcp.client", "knowledge.documents.search"):
        importlib.import_module(module)
    from agents.classifier import details, network
    from agents.scheduler.grammar import second_opinion, tokens
    from knowledge import encoder, languages
    from knowledge.catalogue import matching
    from knowledge.documents import matters, terms
    from knowledge.languages.detection import detect

    network.trained()
    details.weights()
    matters.trained()
    matching.load()
    second_opinion.weights()
    detect("a word", default="")
    for code in languages.CODES:
        terms.terms_in("a word", code)
        tokens.tokenize("a word", code)
    with suppress(MailroomError):  # each mail will say what is wrong with the encoder
        encoder.tokenizer()
