"""Mails a second with two workers, against one."""

from statistics import median

from benchmarks.speed import cluster, shop
from benchmarks.speed.table import Row

TARGET = 1.6
ROUNDS = 6
WARM_UP = 30


def measure(mails: int) -> list[Row]:
    batch = mails // ROUNDS
    with cluster.running(workers=1) as one, cluster.running(workers=2) as two:
        one.read(shop.receive(WARM_UP))
        two.read(shop.receive(2 * WARM_UP))
        rates: dict[cluster.Cluster, list[float]] = {one: [], two: []}
        for _ in range(ROUNDS):
            for side, messages in zip(rates, shop.receive_twins(batch), strict=True):
                rates[side].append(1 / side.read(messages))
    alone, together = median(rates[one]), median(rates[two])
    return [
        Row(
            "two workers against one",
            f"{together:.1f} mails/s",
            f"{alone:.1f} mails/s",
            f"{together / alone:.2f}×",
            f"≥ {TARGET}×",
            together / alone >= TARGET,
            f"medians of {ROUNDS} alternating batches of {batch} like mails. Postgres, Chroma and the "
            "cluster's own processes share the same cores.",
        )
    ]
