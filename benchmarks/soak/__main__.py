"""Puts mail through real processes while killing them, then checks that nothing was lost or doubled."""

import argparse
import sys

from benchmarks import scratch


def main() -> int:
    parser = argparse.ArgumentParser(prog="make soak ARGS=", description=__doc__)
    parser.add_argument("--mails", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=24, help="each has one fault; there are twelve kinds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--machines", action="store_true", help="two clusters, two web servers, MCP over HTTP"
    )
    parser.add_argument(
        "--sabotage", action="store_true", help="resend uncertain mail; the soak must then fail"
    )
    options = parser.parse_args()
    scratch.start()
    from benchmarks.soak.rounds import soak

    failures = soak(**vars(options))
    print(*(f"FAILED: {failure}" for failure in failures), sep="\n")
    print("The soak failed." if failures else "The soak passed.")
    return bool(failures)


sys.exit(main())
