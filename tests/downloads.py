"""Fetches Postgres and the encoder before pytest starts, which would hide their progress bars."""

import os

import django

from config.services import postgres
from tests import bootstrap  # noqa: F401  (gives this process a home of its own)

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from knowledge import encoder_files

    postgres.binaries()
    encoder_files.installed()
