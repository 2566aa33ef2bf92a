"""Time per mail in the built-in mode, against a bare task on the same worker."""

import time
from statistics import median

from django.db import connection

from agents import graph
from benchmarks.speed import bare, cluster, shop
from benchmarks.speed.table import Row, duration, time_ratio
from triage.models import Message

BATCH = 20
WARM_UP = 40


def measure(mails: int) -> list[Row]:
    with cluster.running(workers=1) as worker:
        _one_round(worker, WARM_UP)
        rounds = [_one_round(worker, BATCH) for _ in range(mails // BATCH)]
    storing, real, empty = map(median, zip(*rounds, strict=True))
    ratios = sorted(real / empty for _, real, empty in rounds)
    note = (
        f"medians of {len(rounds)} alternating batches of {BATCH} on one worker; batches ranged from "
        f"{ratios[0]:.2f}× to {ratios[-1]:.2f}×. The empty graph takes each mail's own route. Storing and "
        f"parsing come before either task, and took {duration(storing)} a mail."
    )
    return [time_ratio("time per mail, built-in mode", real, empty, at_most=2.5, note=note)]


def _one_round(worker: cluster.Cluster, size: int) -> tuple[float, float, float]:
    began = time.perf_counter()
    messages = shop.receive(size)
    storing = (time.perf_counter() - began) / size
    real = worker.read(messages)
    before = _bare_runs()
    empty = worker.run(
        "benchmarks.speed.bare.task", [(f"{m.subject}\n{m.text}", _turns(m)) for m in messages]
    )
    assert _bare_runs() == before + size, "Some bare tasks failed, so the time means nothing."
    return storing, real, empty


def _turns(message: Message) -> list[list[str]]:
    steps = message.runs.get().steps
    routes = [step["result"].split(", ") for step in steps if step["agent"] == "supervisor"]
    return [[name for name in route if name in graph.shape().nodes] for route in routes]


def _bare_runs() -> int:
    with connection.cursor() as cursor:
        query = "SELECT count(DISTINCT thread_id) FROM checkpoints WHERE starts_with(thread_id, %s)"
        cursor.execute(query, [bare.THREAD_PREFIX])
        return int(cursor.fetchone()[0])
