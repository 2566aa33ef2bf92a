"""Lasting threads for work that uses the database.

LangGraph runs parallel nodes, and the MCP server its tools, in threads that they then throw away.
Each would open a database connection, which costs more than most look-ups, and leave it open.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import close_old_connections

P = ParamSpec("P")
T = TypeVar("T")

_pools: dict[str, ThreadPoolExecutor] = {}
os.register_at_fork(after_in_child=_pools.clear)


def submit(pool: str, work: Callable[[], T], *, threads: int = 1) -> Future[T]:
    def with_a_live_connection() -> T:
        close_old_connections()
        return work()

    executor = _pools.setdefault(pool, ThreadPoolExecutor(threads, thread_name_prefix=pool))
    return executor.submit(copy_context().run, with_a_live_connection)


def in_own_thread(name: str, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    if threading.current_thread() is threading.main_thread():
        return work(*args, **kwargs)
    return submit(name, partial(work, *args, **kwargs)).result()
