import logging
import sys

from config.logs import DiscreetFormatter

PRIVATE = "my card number is 4111"


def formatted(name, message, exc_info=None):
    return DiscreetFormatter().format(logging.LogRecord(name, logging.ERROR, "", 0, message, (), exc_info))


def test_an_exception_is_logged_by_place_and_type_without_its_text():
    try:
        int(PRIVATE)
    except ValueError:
        line = formatted("triage.runs", "Run 7 failed", sys.exc_info())
    assert "test_logs.py" in line
    assert line.endswith("ValueError")
    assert "4111" not in line


def test_a_failed_task_is_logged_by_name_alone():
    assert formatted("django-q", f"Failed 'send' (send:7) - {PRIVATE}") == "Failed 'send' (send:7)"
