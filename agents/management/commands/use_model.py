import os
from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from agents.chat import AGENTS, OFF, Agent, health, model_name, setup
from agents.chat.providers import provider_of
from config import settings_file
from config.commands import MailroomCommand
from config.models import Heartbeat


class Command(MailroomCommand):
    help = "Sets up a chat model: pulls it into Ollama, tries it and stores the choice."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "name",
            nargs="?",
            help="like qwen3.5:9b; “off” returns to the built-in mode; none shows the choice",
        )
        parser.add_argument("--agent", choices=AGENTS, help="for this agent only")

    def handle(self, *args: Any, name: str | None, agent: Agent | None, **options: Any) -> None:
        if name is None:
            for each in AGENTS:
                self.stdout.write(f"{each}: {model_name(each) or 'built-in'}")
        elif name.lower() == OFF:
            everywhere = {setup.variable_for(each): "" for each in (None, *AGENTS)}
            self._store({setup.variable_for(agent): OFF} if agent else everywhere)
            Heartbeat.objects.filter(part=health.PART).delete()
        else:
            self._prepare(name)
            self._store({setup.variable_for(agent): name})

    def _prepare(self, name: str) -> None:
        setup.check_name(name)
        if provider_of(name) != "ollama":
            self.stdout.write("Customers' mail will be sent to this model's provider.")
        elif not setup.has_model(name):
            self._pull(name)
        self.stdout.write(f"Trying {name}…")
        trial = setup.try_model(name)
        if trial.understood:
            self.stdout.write(f"It read a short mail correctly in {trial.seconds:.1f} s.")
        else:
            self.stdout.write(
                f"It answered in {trial.seconds:.1f} s, but misread an easy mail. "
                "It is unlikely to help: compare with “mailroom evaluate”."
            )

    def _pull(self, name: str) -> None:
        self.stdout.write(f"Pulling {name}…")
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            DownloadColumn(),
            TimeRemainingColumn(),
        )
        with Progress(*columns, console=Console(stderr=True)) as progress:
            layers: dict[str, TaskID] = {}
            for update in setup.pull(name):
                if update.digest and update.total:
                    if update.digest not in layers:
                        layers[update.digest] = progress.add_task(update.status or name, total=update.total)
                    progress.update(layers[update.digest], completed=update.completed or 0)

    def _store(self, values: dict[str, str]) -> None:
        # Settings copy the file into the environment, so only a difference shows an outside value.
        outside = [
            name
            for name in values
            if os.environ.get(name, "") not in ("", settings_file.stored(name), values[name])
        ]
        settings_file.store(values)
        self.stdout.write(f"Saved in {settings_file.path()}. Restart “mailroom up” to apply it.")
        for variable in outside:
            self.stderr.write(
                f"{variable} is also set in the environment, which wins: change or unset it there."
            )
