"""Measures each speed target as a ratio of two figures from this one run, and prints the table."""

import argparse
import sys
import time
from contextlib import redirect_stdout
from importlib import import_module

from benchmarks import scratch
from benchmarks.speed import table

# Each is a module with `measure(size)`, and this is its usual size. Memory comes first, before this
# process has loaded the libraries whose pages it would share; those that enlarge the shop come last.
SIZES = {
    "memory": (300, "mails through `up`; 10000 shows whether it stays flat"),
    "mail": (200, "mails timed on each side"),
    "calls": (60, "mails read with a chat model"),
    "workers": (600, "mails timed on each side"),
    "approval": (500, "mails queued"),
    "pages": (100_000, "messages in the larger inbox"),
    "products": (50_000, "products in the larger catalogue"),
    "index": (2000, "documents"),
}


def _choice(text: str) -> tuple[str, int]:
    name, _, size = text.partition("=")
    if name not in SIZES or (size and not (size.isdecimal() and int(size) >= 20)):
        raise argparse.ArgumentTypeError(f"{text} is not a benchmark's name, or NAME=SIZE of 20 or more")
    return name, int(size or SIZES[name][0])


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="make bench ARGS=",
        description=__doc__,
        epilog="\n".join(f"{name}={size}: {meaning}" for name, (size, meaning) in SIZES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("chosen", nargs="*", type=_choice, metavar="NAME[=SIZE]", help="all, if none")
    chosen = dict(parser.parse_args().chosen or map(_choice, SIZES))
    print(table.machine(), flush=True)
    scratch.start()
    import_module("benchmarks.speed.shop").open_shop()
    rows: list[table.Row] = []
    for name in filter(chosen.__contains__, SIZES):
        began = time.monotonic()
        with redirect_stdout(sys.stderr):
            measured = import_module(f"benchmarks.speed.{name}").measure(chosen[name])
            results = ", ".join(row.result for row in measured)
            print(f"{name}={chosen[name]}: {results} (took {time.monotonic() - began:.0f} s)")
        rows += measured
    print(table.as_markdown(rows))
    return not all(row.holds for row in rows)


sys.exit(main())
