"""Background work on documents. Each task looks at the rows and is safe to run twice."""

import time
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django_q.tasks import async_task


class OutOfTime(Exception):
    pass


def index_soon() -> None:
    """Call it inside the transaction that makes the change: the two then commit together."""
    _enqueue("update_index")


def fetch_soon() -> None:
    _enqueue("refresh_web_pages")


def _enqueue(task: str) -> None:
    # Outside a transaction, django-q2 may close the caller's connection.
    with transaction.atomic():
        async_task(f"{__name__}.{task}", task_name=task)


def update_index() -> None:
    from knowledge.documents import index

    # A long job goes to the back of the queue now and then, so that mail does not wait for all of it.
    deadline = time.monotonic() + min(120, settings.MAILROOM_TASK_SECONDS / 3)

    def check_time(done: int, _total: int) -> None:
        if done and time.monotonic() > deadline:
            raise OutOfTime

    try:
        with suppress(index.IndexBusy):
            index.update(wait=False, progress=check_time)
    except OutOfTime:
        index_soon()


def refresh_web_pages() -> None:
    from knowledge.documents import library

    library.refresh_web_pages()
