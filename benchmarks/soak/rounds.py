"""A round delivers some mail, strikes while it is being worked, and waits until all of it is done."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import cycle
from random import Random

from django.contrib.auth.models import User
from django.db import connection

from benchmarks.soak import faults, people, site, verdict
from benchmarks.soak.people import patiently
from knowledge.shops import load_shop
from scheduling.models import Meeting
from triage import sample
from triage.accounts import members
from triage.api import tokens
from triage.models import ApiToken, Approval, Message, Outgoing

RECOVERY_SECONDS = 60
GIVE_UP_SECONDS = 180
# Does to the outbox what a careless "retry on any error" would.
SABOTAGE = """
CREATE FUNCTION resend() RETURNS trigger
AS $$ BEGIN NEW.state := 'queued'; RETURN NEW; END $$ LANGUAGE plpgsql;
CREATE TRIGGER resend BEFORE UPDATE ON triage_outgoing
FOR EACH ROW WHEN (NEW.state = 'uncertain') EXECUTE FUNCTION resend();
"""


def soak(*, mails: int, rounds: int, seed: int, machines: bool, sabotage: bool) -> list[str]:
    random = Random(seed)
    load_shop(sample.FOLDER / "shop")
    members.create_first_owner()
    token = tokens.issue(ApiToken(user=User.objects.get(), name="soak"))
    if sabotage:
        with connection.cursor() as cursor:
            cursor.execute(SABOTAGE)
    recoveries: dict[str, list[float]] = defaultdict(list)
    with site.running(machines=machines) as running, people.Staff(seed) as staff:
        for number, fault in zip(range(rounds), cycle(faults.ALL)):
            batch = range(mails * number // rounds, mails * (number + 1) // rounds)
            seconds = _round(running, fault, batch, token, random)
            recoveries[fault.__name__].append(seconds)
            print(f"{batch.stop:5} mails  {fault.__name__:24} all done {seconds:4.0f} s later", flush=True)
        paused = patiently(Approval.objects.filter(state=Approval.State.OPEN).count)
        staff.finishing = True
        _wait_until(lambda: _settled(mails + len(running.kills), finishing=True))
    _report(running.smtp.received, staff, paused, recoveries)
    slow = [
        f"{name}: work took {max(times):.0f} s to catch up"
        for name, times in recoveries.items()
        if max(times) > RECOVERY_SECONDS
    ]
    return [
        *slow,
        *faults.unfired(running, struck=recoveries),
        *verdict.too_little(mails=mails, log=running.smtp.received, paused=paused),
        *verdict.failures(
            mails=mails,
            rounds=rounds,
            log=running.smtp.received,
            approved=staff.approved,
            kills=running.kills,
        ),
    ]


def _round(
    running: site.Site, fault: Callable[[site.Site, Random], None], batch: range, token: str, random: Random
) -> float:
    raws = [people.write(number, random) for number in batch]
    half = len(raws) // 2
    people.deliver(running, raws[:half], token, random)
    time.sleep(random.uniform(0, 3))
    fault(running, random)
    struck = time.monotonic()
    people.deliver(running, raws[half:], token, random)
    _wait_until(lambda: _settled(batch.stop + len(running.kills), finishing=False))
    running.mend_ollama()
    return time.monotonic() - struck


def _settled(delivered: int, *, finishing: bool) -> bool:
    theirs = Message.objects.filter(ours=False)
    live = Approval.objects.filter(state__in=Approval.LIVE)
    if not finishing:
        live = live.exclude(conversation__correspondent__endswith=people.LEFT_FOR_LAST)
    return (
        theirs.exclude(status__in=(Message.Status.STORED, Message.Status.QUEUED)).count() >= delivered
        and not live.exists()
        and not Outgoing.objects.filter(state__in=Outgoing.PENDING).exists()
    )


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while not patiently(condition) and time.monotonic() < deadline:
        time.sleep(0.3)


def _report(log: list[object], staff: people.Staff, paused: int, recoveries: dict[str, list[float]]) -> None:
    print("Outcomes:", dict(Counter(Message.objects.filter(ours=False).values_list("status", flat=True))))
    print("Outbox:", dict(Counter(Outgoing.objects.values_list("state", flat=True))), f"SMTP log: {len(log)}")
    print(f"Meetings: {Meeting.objects.count()}. Paused to the end: {paused}.")
    print(f"Decisions that lost a race: {staff.refused}. Undone: {staff.undone}.")
    print("Slowest catch-up:", {name: round(max(times)) for name, times in recoveries.items()})
