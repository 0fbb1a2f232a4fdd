"""Time a call or a whole process, and print Markdown tables."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A child's peak memory starts from its parent's, so a small process stands in between.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def timed(function, *arguments):
    """Return the function's result and its seconds."""
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def run_python(folder, *arguments):
    """Return a fresh Python process's seconds and peak MB (on Linux), on its default threads."""
    line = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    environment = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    result = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return tuple(map(float, result.stdout.splitlines()[-1].split()))


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in row), "|")
    sys.stdout.flush()
