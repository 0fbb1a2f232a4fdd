"""Measure error, time and memory, and print the tables that tests/README.md quotes.

Run it:  python tests/benchmark.py FOLDER
FOLDER holds CSV files with a header, numeric predictors, and the label in the last column.
"""

import argparse
import os
import sys
from pathlib import Path

PARTS = ["peers", "demos", "scale"]


def main():
    parser = argparse.ArgumentParser(description="Benchmark the project against its peers.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--chart", type=Path, help="draw error against time into this PNG file")
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.csv"))
    if not files:
        sys.exit(f"error: {options.folder}: no CSV files")

    # One thread everywhere. The libraries read this when imported, so they come after it.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    from benchmarks import accuracy, demos, scale

    if "peers" in options.only:
        accuracy.run(files, options.chart)
    if "demos" in options.only:
        demos.run()
    if "scale" in options.only:
        scale.run()


if __name__ == "__main__":
    main()
