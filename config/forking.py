"""What a process does before it forks its workers."""

import ctypes
import gc

from django.db import connections
from django.urls import get_resolver

M_ARENA_MAX = -8


def keep_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each heap keeps the most that it ever held."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(M_ARENA_MAX, 1)


def get_ready() -> None:
    """From here on, what has been loaded stays in one copy for the parent and all of its children."""
    get_resolver().check()  # loads every page's module, as the first link that is written would
    connections.close_all()
    # Or each child's first collection would write to every object, and so copy it.
    gc.freeze()
    # glibc keeps what loading has freed. Other C libraries have no such call.
    if give_back := getattr(ctypes.CDLL(None), "malloc_trim", None):
        give_back(0)
