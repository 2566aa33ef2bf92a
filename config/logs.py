"""Keeps customers' mail out of the logs. An exception's text can quote the row or mail that caused it."""

import logging
import traceback
from typing import Any

# Named, because logging is set up before Django's database layer can be imported.
UNREACHABLE = {"OperationalError", "InterfaceError"}


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception came from and its type. Its text is in the row that it failed."""

    def formatException(self, ei: Any) -> str:
        kind, error, frames = ei
        if kind.__name__ in UNREACHABLE:
            return f"  {str(error).strip().partition(chr(10))[0]}"
        cause = f": {error}" if isinstance(error, OSError) else ""
        return f"{''.join(traceback.format_tb(frames))}{kind.__name__}{cause}"

    def formatMessage(self, record: logging.LogRecord) -> str:
        if record.name == "django-q" and record.message.startswith("Failed '"):
            # django-q2 appends the exception's text, and also stores it in its table of failed tasks.
            record.message = record.message.partition(" - ")[0]
        return super().formatMessage(record)
