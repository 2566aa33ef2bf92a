"""The room left where Mailroom keeps its state."""

import shutil

from django.conf import settings

LOW_BYTES = 1024**3
FULL_BYTES = 50 * 1024**2  # too little for the largest mail, or for Postgres's next log files


def free_bytes() -> int:
    return shutil.disk_usage(settings.MAILROOM_HOME).free


def is_full() -> bool:
    return free_bytes() < FULL_BYTES
