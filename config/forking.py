"""What a process does before it forks its workers."""

import ctypes
import gc

from django.db import connections
from django.urls import get_resolver


def get_ready() -> None:
    """From here on, what has been loaded stays in one copy for the parent and all of its children."""
    get_resolver().check()  # loads every page's module, as the first link that is written would
    connections.close_all()
    # Or each child's first collection would write to every object, and so copy it.
    gc.freeze()
    # glibc keeps what loading has freed. Other C libraries have no such call.
    if give_back := getattr(ctypes.CDLL(None), "malloc_trim", None):
        give_back(0)
