"""The `mailroom` command: Django's `manage.py`, with the database started and prepared first."""

import argparse
import io
import os
import sys
from contextlib import suppress

import django
import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class
from django.db import OperationalError

from config import forking, home, pulse
from config.errors import MailroomError
from config.services import postgres
from config.usage import USAGE

# Django's own commands; ours say `needs_database = False`.
WITHOUT_DATABASE = {"check", "collectstatic", "compilemessages", "diffsettings", "findstatic", "makemessages"}
ON_THE_DATABASE_AS_IT_IS = {"dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale: it holds mail
    forking.keep_one_heap()
    pulse.follow_supervisor()
    try:
        _run(["mailroom", *sys.argv[1:]])
    except (MailroomError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except (OperationalError, psycopg.OperationalError) as error:
        sys.exit(f"Error: the database failed: {str(error).strip()}")
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(argv: list[str]) -> None:
    name = argv[1] if len(argv) > 1 else "--help"
    if name in ("-h", "--help"):
        print(USAGE)
        return
    if name == "demo":
        _enter_demo_home()
    if name in ("up", "demo"):
        _listen_as_asked(argv[2:])
    try:
        django.setup()
    except ValueError as error:
        raise MailroomError(f"A setting has a value that cannot be read: {error}") from error
    if _needs_database(name) and not {"-h", "--help"}.intersection(argv):
        postgres.start()
        if name not in ON_THE_DATABASE_AS_IT_IS:
            from config.database import prepare

            prepare()
    ManagementUtility(argv).execute()


def _enter_demo_home() -> None:
    """Sample data must never reach a real shop's database, wherever the environment points."""
    os.environ["MAILROOM_HOME"] = str(home.home() / "demo")
    home.home().parent.mkdir(mode=0o711, parents=True, exist_ok=True)
    for variable in ("DATABASE_URL", "CHROMA_URL", "MAILROOM_MCP_URL", "MAILROOM_SMTP_URL"):
        os.environ.pop(variable, None)


def _listen_as_asked(arguments: list[str]) -> None:
    """Before the settings load, since links and the allowed hosts follow from the address."""
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--host", dest="MAILROOM_HOST")
    parser.add_argument("--port", dest="MAILROOM_PORT", type=int)
    with suppress(argparse.ArgumentError):  # the command itself reports it
        given = vars(parser.parse_known_args(arguments)[0])
        os.environ.update({variable: str(value) for variable, value in given.items() if value})


def _needs_database(name: str) -> bool:
    app = get_commands().get(name)
    if app is None or name in WITHOUT_DATABASE:
        return False
    return bool(getattr(load_command_class(app, name), "needs_database", True))
