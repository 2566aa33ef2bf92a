"""The inbox, search and approval pages with ten times the mail."""

import hashlib
import time
from collections import defaultdict
from dataclasses import replace
from statistics import median

from django.contrib.auth.models import User
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.speed import copies, seeding
from benchmarks.speed.table import Row, time_ratio
from triage.models import Approval, Message

ROUNDS = 9


def measure(messages: int) -> list[Row]:
    seeding.make_originals()
    browser = Client(headers={"Host": "localhost"})
    browser.force_login(User.objects.create_superuser("reader"), "django.contrib.auth.backends.ModelBackend")
    small, large = copies.of_database("small_inbox"), copies.of_database("large_inbox")
    for copy, size in ((small, messages // 10), (large, messages)):
        with copies.using(copy):
            seeding.grow_to(size)
            copies.settle()
    with copies.using(small):
        groups = _pages()
    times, queries = defaultdict(list), {}
    for _ in range(ROUNDS):
        for url in (url for pages in groups.values() for url in pages.values()):
            for copy in (small, large):
                with copies.using(copy), CaptureQueriesContext(copy) as asked:
                    began = time.perf_counter()
                    assert browser.get(url).status_code == 200, url
                    times[url, copy].append(time.perf_counter() - began)
                queries[url, copy] = len(asked)
                copy.queries_log.clear()

    rows = []
    for group, pages in groups.items():
        pairs = {name: (median(times[url, large]), median(times[url, small])) for name, url in pages.items()}
        ratios = {name: slow / quick for name, (slow, quick) in pairs.items()}
        note = (
            f"the worst of these, each a median of {ROUNDS} against {messages // 10:,} messages: "
            + "; ".join(
                f"{name} {ratios[name]:.2f}×, {queries[url, large]} queries against {queries[url, small]}"
                for name, url in pages.items()
            )
        )
        worst = pairs[max(ratios, key=ratios.__getitem__)]
        row = time_ratio(f"{group} at {messages:,} messages", *worst, at_most=1.5, note=f"{note}.")
        same = all(queries[url, large] == queries[url, small] for url in pages.values())
        rows.append(replace(row, target=f"{row.target}, same queries", holds=row.holds and same))
    return rows


def _pages() -> dict[str, dict[str, str]]:
    inbox = reverse("inbox")
    approval = Approval.objects.filter(state=Approval.State.OPEN, needs_person=False).earliest("pk")
    old = Message.objects.filter(source=seeding.SOURCE).earliest("pk")
    reference = hashlib.md5(str(old.pk).encode()).hexdigest()[: seeding.REFERENCE_LENGTH]
    return {
        "inbox": {
            "to approve": inbox,
            "all mail": f"{inbox}?queue=all&list",
            "one category": f"{inbox}?queue=waiting&category=meeting&list",
        },
        "search": {
            "a common word": f"{inbox}?q=pedido&list",
            "two words": f"{inbox}?q=hola+casco&list",
            "a word in one old mail": f"{inbox}?q=ref{reference}&list",
            "a word in none": f"{inbox}?q=zeppelin&list",
        },
        "approval": {
            "a draft in the inbox": reverse("conversation", args=[approval.conversation_id]),
            "the admin's queue": reverse("admin:triage_approval_changelist"),
            "a draft in the admin": reverse("admin:triage_approval_change", args=[approval.pk]),
        },
    }
