import gc
import importlib
import os
from argparse import ArgumentParser
from typing import Any

from django.db import connections

from config.commands import MailroomCommand
from triage import queues
from triage.workers import WatchfulSentinel


class Command(MailroomCommand):
    help = "Runs django-q2 workers: for mail, or with Q_CLUSTER_NAME=approvals for approvals and sending."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "MAILROOM_WORKERS sets how many mail workers there are."

    def handle(self, *args: Any, **options: Any) -> None:
        # Loaded once before forking, so that workers share the memory and a replacement starts at once.
        importlib.import_module("triage.tasks")
        connections.close_all()
        gc.freeze()
        for_approvals = os.environ.get("Q_CLUSTER_NAME") == queues.APPROVALS
        sentinel = WatchfulSentinel("approvals" if for_approvals else "workers")
        sentinel.start()  # type: ignore[no-untyped-call]
