import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from agents import chat
from config import database
from config.commands import MailroomCommand
from config.errors import MailroomError
from config.services import postgres
from triage.evaluation import folder
from triage.evaluation.labels import Expected
from triage.evaluation.scoring import Listed, Outcome, Scorecard

MAIL_AGENTS: tuple[chat.Agent, ...] = ("classifier", "drafter")

Case = tuple[str, Expected, Outcome]


class Command(MailroomCommand):
    help = "Scores the current set-up on a labelled shop folder, or on this inbox's past decisions."
    # A shop folder is scored without so much as opening the owner's database.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("shop", nargs="?", type=Path, metavar="SHOP_DIR", help="with mails.jsonl")
        parser.add_argument(
            "--limit", type=int, metavar="N", help="the folder's first N mails, or the inbox's last N"
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, shop: Path | None, limit: int | None, json: bool, **options: Any) -> None:
        if limit is not None and limit < 1:
            raise MailroomError("--limit must be 1 or more.")
        report = self._on_folder(shop, limit) if shop else self._on_inbox(limit)
        if json:
            self.write_json(report)
            return
        for name, misses in report.pop("misses").items():
            self.stdout.write(f"{name}: {', '.join(misses)}")
        self.stdout.write()
        for name, figure in (report.pop("models") | report).items():
            self.stdout.write(f"{name:<20}{figure}")
        if chat.enabled("drafter") and not report["model_drafts"]:
            self.stderr.write(
                "The chat model wrote no accepted draft. Try it with “mailroom use_model NAME”."
            )

    def _on_folder(self, shop: Path, limit: int | None) -> dict[str, Any]:
        mails = folder.labelled_mails(shop)[:limit]
        with tempfile.TemporaryDirectory(prefix="mailroom-", ignore_cleanup_errors=True) as scratch:
            home = folder.TrialHome(shop, Path(scratch))
            catalogue = home.load()
            outcomes = zip(mails, home.triage(mails), strict=True)
            return _report(
                catalogue, ((mail.id, mail.expect, outcome) for mail, outcome in outcomes), len(mails)
            )

    def _on_inbox(self, limit: int | None) -> dict[str, Any]:
        from triage.evaluation import history, replay

        postgres.start()
        database.prepare()
        if not (decided := history.decided_mails(limit)):
            raise MailroomError(
                "Nobody has approved a draft or corrected a category yet. Name a shop folder instead."
            )
        cases = (
            (f"message {message.pk}", expected, replay.outcome(message)) for message, expected in decided
        )
        return _report(history.catalogue(), cases, len(decided))


def _report(catalogue: dict[str, Listed], cases: Iterable[Case], total: int) -> dict[str, Any]:
    card, misses, began = Scorecard(catalogue), {}, time.monotonic()
    console = Console(stderr=True)
    for name, expected, outcome in track(
        cases, "Reading", total, console=console, disable=not console.is_terminal
    ):
        if wrong := card.add(expected, outcome):
            misses[name] = wrong
    return card.figures() | {
        "seconds_per_mail": round((time.monotonic() - began) / total, 2),
        "models": {agent: chat.model_name(agent) or "built-in" for agent in MAIL_AGENTS},
        "misses": misses,
    }
