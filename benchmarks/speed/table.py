"""What a benchmark reports, and how it is printed."""

import os
import platform
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    against: str
    result: str
    target: str
    holds: bool
    note: str


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 2 else f"{seconds * 1000:.1f} ms"


def time_ratio(what: str, seconds: float, against: float, *, at_most: float, note: str) -> Row:
    ratio = seconds / against
    shown = f"{ratio:.3f}×" if ratio < 0.1 else f"{ratio:.2f}×"
    return Row(what, duration(seconds), duration(against), shown, f"≤ {at_most}×", ratio <= at_most, note)


def machine() -> str:
    return (
        f"{os.cpu_count()} cores ({platform.machine()}), {psutil.virtual_memory().total / 1e9:.0f} GB, "
        f"Python {platform.python_version()}, load average {os.getloadavg()[0]:.1f} at the start"
    )


def as_markdown(rows: list[Row]) -> str:
    lines = [
        ("What", "Measured", "Against", "Result", "Target", "Holds"),
        ("---",) * 6,
        *((r.what, r.measured, r.against, r.result, r.target, "yes" if r.holds else "NO") for r in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines]
    return "\n".join(["", *table, "", *(f"- {row.what}: {row.note}" for row in rows)])
