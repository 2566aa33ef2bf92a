from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from agents.notices import display
from config.commands import MailroomCommand
from config.errors import MailroomError
from triage import approvals, outcomes
from triage.mailboxes.fetching import catch_up
from triage.management.terminal import as_text
from triage.models import Approval, Outgoing


class Command(MailroomCommand):
    help = "Lists, shows, approves and rejects the drafts that wait for a person."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        commands = {
            "list": verbs.add_parser("list", help="every open draft"),
            "show": verbs.add_parser("show", help="one draft in full"),
            "approve": verbs.add_parser("approve", help="book and send, with no undo delay"),
            "reject": verbs.add_parser("reject", help="send nothing"),
        }
        for verb, command in commands.items():
            command.add_argument("--json", action="store_true", help="print one JSON object a draft")
            if verb != "list":
                command.add_argument("id", type=int, metavar="ID")
        commands["approve"].add_argument(
            "--draft", type=int, metavar="VERSION", help="refuse any other version"
        )
        commands["approve"].add_argument("--text", type=Path, metavar="FILE", help="send this text instead")

    def handle(self, *args: Any, verb: str, json: bool, **options: Any) -> None:
        if verb == "list":
            waiting = Approval.objects.filter(state=Approval.State.OPEN).order_by("pk")
            for approval in waiting.iterator():
                self._print(approval, as_json=json, with_draft=False)
            if not json and not waiting.exists():
                self.stdout.write("No draft is waiting.")
            return
        found = Approval.objects.filter(pk=options["id"]).first()
        if found is None:
            raise MailroomError(
                f"There is no approval {options['id']}. `approvals list` shows the open ones."
            )
        if verb == "approve":
            self._approve(found, options["draft"] or found.version, options["text"])
        elif verb == "reject":
            approvals.reject(found, version=found.version, user=None, at_once=True)
            self._carry_out(found)
        self._print(found, as_json=json, with_draft=verb == "show")

    def _approve(self, approval: Approval, version: int, text_file: Path | None) -> None:
        try:
            text = text_file.read_text(encoding="utf-8-sig") if text_file else None
        except UnicodeDecodeError as error:
            raise MailroomError(f"{text_file} is not UTF-8 text.") from error
        catch_up(approval.conversation.mailbox)
        approvals.approve(approval, version=version, user=None, text=text, at_once=True)
        self._carry_out(approval)
        if approval.state == Approval.State.OPEN:
            changed = " ".join(display(change) for change in approval.current_draft().changes)
            raise MailroomError(f"The draft is back in the queue as a new version, unsent. {changed}")
        if approval.state == Approval.State.DECIDED:
            raise MailroomError("Approved, but it waits until `mailroom up` has caught up with the mailbox.")
        if approval.state != Approval.State.APPROVED:
            raise MailroomError(approval.error or "Nothing was sent: the draft was withdrawn.")
        outgoing = approval.outgoing
        if outgoing.state in Outgoing.TROUBLED:
            raise MailroomError(f"Approved, but not delivered: {outgoing.error}")
        if outgoing.state == Outgoing.State.QUEUED:
            self.stderr.write(f"The reply is in the outbox, and `mailroom up` will send it. {outgoing.error}")

    def _carry_out(self, approval: Approval) -> None:
        # Imported here, so that listing does not wait for the agents to load.
        from triage import runs, tasks

        runs.carry_out(approval.pk)
        for outgoing_id in Outgoing.objects.filter(approval=approval).values_list("pk", flat=True):
            tasks.send(outgoing_id)
        approval.refresh_from_db()

    def _print(self, approval: Approval, *, as_json: bool, with_draft: bool) -> None:
        outcome = outcomes.of_approval(approval)
        if as_json:
            self.write_json(outcome)
        else:
            self.stdout.write(as_text(outcome, approval.conversation, with_draft=with_draft))
