from argparse import ArgumentParser
from typing import Any

from agents.ask import checked
from agents.state import Step
from config.commands import MailroomCommand


class Command(MailroomCommand):
    help = "Has the agents answer a question about products, documents or the calendar, or work out a sum."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="QUESTION")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, words: list[str], json: bool, **options: Any) -> None:
        question = checked(" ".join(words))
        # Imported here so that a bad question is refused before the encoder's libraries load.
        from agents.ask.supervisor import answer

        if json:
            self.write_json(answer(question))
        else:
            self.stdout.write(_printable(answer(question, self._show)["answer"]))

    def _show(self, step: Step) -> None:
        line = f"{step['agent']} › {step['tool']}: {step['result'][:100]} ({step['milliseconds']} ms)"
        self.stderr.write(_printable(line), style_func=str)


def _printable(text: str) -> str:
    """Words from a web page or a meeting's subject must not reach the terminal as control sequences."""
    return "".join(char for char in text if char.isprintable() or char in "\n\u00a0\u202f")
