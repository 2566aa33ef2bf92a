"""Keeps a thread watching each mailbox, and follows the owner's changes."""

import time
from collections.abc import Callable
from threading import Event, Thread

from django import db

from config.models import Heartbeat
from config.outages import DATABASE_DOWN
from triage.mailboxes.fetching import watch
from triage.models import Mailbox

LOOK_EVERY_SECONDS = 1
# A thread that is stuck on a hung server is left behind. It has nothing unsaved.
SECONDS_TO_FINISH = 3


class Watcher(Thread):
    def __init__(self, mailbox: Mailbox) -> None:
        super().__init__(name=f"mailbox-{mailbox.pk}", daemon=True)
        self.mailbox, self.stop = mailbox, Event()

    def run(self) -> None:
        watch(self.mailbox, self.stop)


def receiving_mailboxes() -> list[Mailbox]:
    return [mailbox for mailbox in Mailbox.objects.all() if mailbox.receives]


def run(stop: Event, *, pause: Callable[[float], object]) -> None:
    """`pause` spends so many seconds between two looks at the settings, perhaps on other work."""
    watchers: dict[int, Watcher] = {}
    while not stop.is_set():
        try:
            Heartbeat.record("fetcher")
            _follow_changes(watchers)
        except DATABASE_DOWN:
            db.connection.close()
        pause(LOOK_EVERY_SECONDS)
    for watcher in watchers.values():
        watcher.stop.set()
    deadline = time.monotonic() + SECONDS_TO_FINISH
    for watcher in watchers.values():
        watcher.join(max(deadline - time.monotonic(), 0))


def _follow_changes(watchers: dict[int, Watcher]) -> None:
    wanted = {mailbox.pk: mailbox for mailbox in receiving_mailboxes()}
    for pk, watcher in list(watchers.items()):
        if pk not in wanted or wanted[pk].changed_at != watcher.mailbox.changed_at or not watcher.is_alive():
            watchers.pop(pk).stop.set()
    for pk in wanted.keys() - watchers.keys():
        watchers[pk] = Watcher(wanted[pk])
        watchers[pk].start()
