"""A lasting thread for each specialist.

LangGraph runs parallel nodes in threads that it then throws away. Each would open a database
connection, which costs more than most look-ups, and leave it open.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import close_old_connections

P = ParamSpec("P")
T = TypeVar("T")

_threads: dict[str, ThreadPoolExecutor] = {}
os.register_at_fork(after_in_child=_threads.clear)


def in_own_thread(name: str, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    if threading.current_thread() is threading.main_thread():
        return work(*args, **kwargs)

    def with_a_live_connection() -> T:
        close_old_connections()
        return work(*args, **kwargs)

    thread = _threads.setdefault(name, ThreadPoolExecutor(1, thread_name_prefix=name))
    return thread.submit(with_a_live_connection).result()
