"""The bike shop, and an endless supply of its customers' mail."""

import itertools
import random
import re
from collections.abc import Iterator
from datetime import timedelta
from email.utils import formataddr, parseaddr
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django_q.models import Schedule

from knowledge.models import Shop
from tests import flow
from tests.installation import Installation
from triage import intake
from triage.evaluation.folder import labelled_mails
from triage.evaluation.labels import LabelledMail
from triage.models import Message

FOLDER = Path(__file__).parents[1] / "shops" / "bike-shop"
CAPITALS = 0.15

_random = random.Random(1)
_numbers = itertools.count()


def installation(**variables: str) -> Installation:
    return Installation(settings.MAILROOM_HOME, PYTHONPATH=str(settings.BASE_DIR), **variables)


def open_shop() -> None:
    installation().run("load_shop", FOLDER)
    # Or the first nightly backup would fall in the middle of a measurement.
    Schedule.objects.update(next_run=timezone.now() + timedelta(days=1))


def receive(count: int, *, enqueue: bool = False) -> list[Message]:
    """The shop's labelled mails in turn, each time from someone new and spelt anew."""
    return [_receive(mail, enqueue=enqueue) for mail in itertools.islice(_originals(), count)]


def receive_twins(count: int) -> list[list[Message]]:
    """Two batches that ask the same things."""
    mails = list(itertools.islice(_originals(), count))
    return [[_receive(mail, enqueue=False) for mail in mails] for _ in range(2)]


@cache
def _originals() -> Iterator[LabelledMail]:
    mails = labelled_mails(FOLDER)
    _random.shuffle(mails)
    return itertools.cycle(mails)


def _receive(mail: LabelledMail, *, enqueue: bool) -> Message:
    name, address = parseaddr(mail.sender)
    raw = flow.eml(
        _respelt(mail.body),
        subject=_respelt(mail.subject),
        sender=formataddr((name, address.replace("@", f"+{next(_numbers)}@"))),
        **(mail.headers | {"To": Shop.current().address}),
    )
    return intake.receive(raw, enqueue=enqueue)[0]


def _respelt(text: str) -> str:
    """Stray capitals in every clause, so that the encoder's cache cannot answer for a text seen before."""

    def with_capitals(clause: re.Match[str]) -> str:
        words = clause[0].split(" ")
        plain = [at for at, word in enumerate(words) if word.isalpha() and word.islower()]
        for at in plain and _random.sample(plain, 1 + int(CAPITALS * len(plain))):
            letter = _random.randrange(len(words[at]))
            words[at] = words[at][:letter] + words[at][letter:].capitalize()
        return " ".join(words)

    return re.sub(r"[^.,?!\n]+", with_capitals, text)
