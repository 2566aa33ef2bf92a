from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from config import forking
from config.commands import MailroomCommand


class Command(MailroomCommand):
    help = "Runs the web server alone. `up` runs it with everything else."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=settings.MAILROOM_HOST)
        parser.add_argument("--port", type=int, default=settings.MAILROOM_PORT)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        forking.get_ready()
        Granian(
            "config.wsgi:application",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            blocking_threads=4,  # each holds a database connection
            workers_kill_timeout=5,
            log_level=LogLevels.warning,
            log_dictconfig=settings.LOGGING | {"loggers": {"_granian": {}}},
        ).serve()
