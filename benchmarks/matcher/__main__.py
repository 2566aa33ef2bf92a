"""Fits the .npz files in knowledge/catalogue: `python -m benchmarks.matcher [--validate]`.

The catalogues and mails in this folder are invented and model-labelled. With --validate, it first prints
figures for each shop, with weights that were fitted on other shops.
"""

import argparse

from benchmarks import scratch

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true")
    options = parser.parse_args()
    scratch.start()
    from benchmarks.matcher import teaching

    teaching.teach(validate=options.validate)
