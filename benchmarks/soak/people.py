"""Customers who write, and staff who race each other to decide."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from random import Random
from typing import TypeVar

import httpx
from django.db import Error, connection
from django.utils import timezone

from agents.gaps import GAP
from benchmarks.soak.site import ADDRESS, Site
from config.errors import MailroomError
from tests import flow
from triage import approvals
from triage.models import Approval

T = TypeVar("T")

MARK = re.compile(r"\nref \S+")
TEXTS = [
    "Qual o preço de {count} webcams?",
    "Hello, how much are {count} gaming mice?",
    "¿Cuánto cuestan {count} teclados mecánicos?",
    "Qual é o prazo de garantia dos monitores?",
    "Posso parcelar no cartão? E quanto custam {count} resmas de papel A4?",
    "Where is my order 4{count}213? It has not arrived.",
    "Can we have a meeting on {day:%B} {day.day} at {hour}:00?",
    "Can we have a meeting on {day:%B} {day.day} at {hour}:00?",
    "Thank you, everything arrived safely!",
]
# These customers' drafts stay paused through every fault, and are decided at the end.
LEFT_FOR_LAST = "7@example.org"


def patiently(work: Callable[[], T]) -> T:
    """The soak's own queries wait for a Postgres that it has just killed."""
    deadline = time.monotonic() + 90
    while True:
        try:
            return work()
        except Error:
            connection.close()
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)


def message_id(number: int) -> str:
    return f"<soak-{number}@example.org>"


def write(number: int, random: Random) -> bytes:
    # Few enough times that customers compete for them.
    day = timezone.localdate() + timedelta(days=random.randrange(3, 13))
    text = random.choice(TEXTS).format(count=random.randint(2, 9), day=day, hour=random.randint(13, 17))
    sender = f"customer{number}@example.org"
    return flow.eml(text, subject=f"Question {number}", sender=sender, Message_ID=message_id(number))


def deliver(site: Site, mails: list[bytes], token: str, random: Random) -> None:
    """By IMAP or the API, and some by both. A sender repeats until its mail is accepted."""
    for raw in mails:
        ways = random.choice([["imap"], ["imap"], ["api"], ["imap", "api"]])
        if "imap" in ways:
            site.imap.deliver(ADDRESS, raw)
        deadline = time.monotonic() + 90
        while "api" in ways and not _posted(random.choice(site.web_urls), raw, token):
            assert time.monotonic() < deadline, "The API took no mail for 90 seconds."
            time.sleep(0.3)


def _posted(url: str, raw: bytes, token: str) -> bool:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "message/rfc822"}
    with suppress(httpx.TransportError):
        return httpx.post(f"{url}/api/messages?mailbox={ADDRESS}", content=raw, headers=headers).is_success
    return False


class Staff:
    """Each approval signs its text with a mark of its own, so the SMTP log shows which one went out."""

    def __init__(self, seed: int) -> None:
        self.approved: dict[str, str] = {}  # mark -> the recipient that it was approved for
        self.refused = self.undone = 0
        self.finishing = False
        self._done = threading.Event()
        self._people = [
            threading.Thread(target=self._work, args=[Random(seed + n)], daemon=True) for n in (1, 2)
        ]

    def __enter__(self) -> "Staff":
        for person in self._people:
            person.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._done.set()
        for person in self._people:
            person.join()

    def _work(self, random: Random) -> None:
        while not self._done.wait(0.2):
            waiting = Approval.objects.filter(state=Approval.State.OPEN).order_by("pk")
            if not self.finishing:
                waiting = waiting.exclude(conversation__correspondent__endswith=LEFT_FOR_LAST)
            try:
                for approval in waiting[:10]:
                    self._decide(approval, random)
            except Error:
                connection.close()

    def _decide(self, approval: Approval, random: Random) -> None:
        draft, luck = approval.current_draft(), random.random()
        mark = f"ref {approval.pk}-{random.getrandbits(40):x}"
        try:
            if luck < 0.1:
                approvals.reject(approval, version=draft.version, user=None)
                return
            # Noted first: if Postgres dies during the commit, nobody knows whether it took.
            self.approved[mark] = draft.to
            text = f"{MARK.sub('', GAP.sub('', draft.text))}\n{mark}"
            approvals.approve(approval, version=draft.version, user=None, text=text)
        except MailroomError:
            self.approved.pop(mark, None)
            self.refused += 1
            return
        if luck > 0.9:
            time.sleep(random.uniform(0.5, 1.5))  # around the end of the undo delay
            with suppress(approvals.StaleDraftError):
                approvals.undo(approval, user=None)
                del self.approved[mark]
                self.undone += 1
