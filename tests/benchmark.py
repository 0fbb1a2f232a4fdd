"""Measure error, time and memory, and print the tables that tests/README.md quotes.

Run it:  python tests/benchmark.py [PART ...]
"""

import argparse
import importlib
import os
import sys
import warnings
from pathlib import Path

PARTS = ["field", "unseen", "numeric", "order", "hard", "honesty", "images", "demos", "exercises"]
PARTS += ["doubts", "scale", "kinds", "pictures", "text", "finetune"]
TEXT_PARTS = PARTS[-2:]


def main():
    parser = argparse.ArgumentParser(description="Benchmark the project against its peers.")
    purpose = f"of {', '.join(PARTS)}; or a folder of CSV files, each with a numeric label last"
    parser.add_argument("parts", nargs="*", default=["field"], metavar="PART", help=purpose)
    parser.add_argument("--chart", type=Path, help="draw score against time into this PNG file")
    purpose = "for text and finetune: a folder of NAME-train.csv and NAME-test.csv"
    parser.add_argument("--reviews", type=Path, metavar="FOLDER", help=purpose)
    options = parser.parse_args()
    for part in options.parts:
        if part in TEXT_PARTS and not (
            options.reviews and any(options.reviews.glob("*-train.csv"))
        ):
            sys.exit(f"error: {part} needs --reviews, with a folder that holds NAME-train.csv")
        if part not in PARTS and not any(Path(part).glob("*.csv")):
            sys.exit(f"error: {part}: not one of {', '.join(PARTS)}, nor a folder of CSV files")

    # One thread. The libraries read this when imported, so they come after it.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    for part in options.parts:
        if part in TEXT_PARTS:
            importlib.import_module(f"benchmarks.{part}").run(options.reviews)
        elif part in PARTS[2:]:
            importlib.import_module(f"benchmarks.{part}").run()
        else:
            importlib.import_module("benchmarks.accuracy").run(part, options.chart)


if __name__ == "__main__":
    main()
