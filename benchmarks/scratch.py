"""Django, set up on a temporary home whose private servers this process keeps alive."""

import os

import django

from tests import bootstrap  # noqa: F401  (makes the home)


def start() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from config import database
    from config.services import postgres

    postgres.start()
    database.prepare()
