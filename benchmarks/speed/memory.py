"""The memory of `up` with two workers, its Postgres and its Chroma, while mail is read and answered."""

from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil
from django.contrib.auth.models import User
from django.test import Client

from benchmarks.speed import shop
from benchmarks.speed.table import Row
from config import pulse
from config.services import chroma
from tests.installation import Installation, eventually
from triage import approvals
from triage.models import Approval, Message

TARGET_GB = 1.5
BATCH = 50
FLAT_OVER = 10_000
FLAT = 1.05


def measure(mails: int) -> list[Row]:
    chroma.url()
    own, samples = shop.installation(MAILROOM_WORKERS="2"), []
    with own.up() as supervisor:
        browser = Client()
        browser.force_login(User.objects.earliest("pk"), "django.contrib.auth.backends.ModelBackend")
        for _ in range(0, mails, BATCH):
            shop.receive(min(BATCH, mails), enqueue=True)
            _look_at_the_inbox(own, browser.cookies["sessionid"].value)
            eventually(lambda: not Message.objects.filter(status=Message.Status.QUEUED).exists(), seconds=300)
            for approval in Approval.objects.filter(state=Approval.State.OPEN):
                decide = approvals.reject if approval.needs_person else approvals.approve
                with suppress(approvals.StaleDraftError):
                    decide(approval, version=approval.version, user=None, at_once=True)
            samples.append(_parts(own, supervisor))
        eventually(
            lambda: not Approval.objects.filter(state__in=["decided", "claimed"]).exists(), seconds=300
        )
    return _rows(samples, mails)


def _look_at_the_inbox(own: Installation, session: str) -> None:
    for page in ("/inbox/", "/admin/triage/approval/"):
        web = HTTPConnection("127.0.0.1", own.port, timeout=60)
        web.request("GET", page, headers={"Cookie": f"sessionid={session}"})
        assert web.getresponse().status == 200
        web.close()


def _parts(own: Installation, supervisor: psutil.Process) -> dict[str, float]:
    """Proportional set size in GB, which counts a page that processes share once in all."""
    families = {name: own.server(name).parent() for name in ("postgres", "chroma")}
    for child in supervisor.children():
        families[Path(child.environ().get(pulse.FILE_VARIABLE) or child.name()).stem] = child
    parts = {name: _gigabytes([head, *head.children(recursive=True)]) for name, head in families.items()}
    return parts | {"up": _gigabytes([supervisor])}


def _gigabytes(processes: list[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e9


def _rows(samples: list[dict[str, float]], mails: int) -> list[Row]:
    totals = [sum(parts.values()) for parts in samples]
    peak = max(totals)
    shares = ", ".join(f"{name} {size * 1000:.0f}" for name, size in samples[totals.index(peak)].items())
    note = f"the highest of {len(totals)} samples over {mails} mails; a GB is 10⁹ bytes. In MB: {shares}."
    what, shown = "memory of `up`, two workers", f"{peak:.2f} GB"
    rows = [Row(what, f"{shown} PSS", "", shown, f"≤ {TARGET_GB} GB", peak <= TARGET_GB, note)]
    if mails < FLAT_OVER:
        return rows
    tenths = [median(totals[len(totals) * n // 10 : len(totals) * (n + 1) // 10]) for n in range(10)]
    # The first tenth is the warming up.
    early, late = tenths[1], tenths[-1]
    note = f"the last tenth against the second. By tenths, in GB: {' '.join(f'{gb:.2f}' for gb in tenths)}."
    figures = f"{late:.2f} GB", f"{early:.2f} GB", f"{late / early:.2f}×"
    return [*rows, Row(f"memory over {mails} mails", *figures, f"≤ {FLAT}×", late / early <= FLAT, note)]
