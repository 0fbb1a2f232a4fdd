"""CatBoost has no build for Python 3.15, so it runs in another interpreter's process."""

import functools
import os
import pickle
import subprocess
import sys

from .measure import ROOT


@functools.cache
def worker():
    python = os.environ.get("CATBOOST_PYTHON")
    if not python:
        sys.exit("error: set CATBOOST_PYTHON to a Python that has CatBoost; see tests/README.md")
    line = [os.path.abspath(python), "-m", "benchmarks.catboost_worker"]
    return subprocess.Popen(line, cwd=ROOT / "tests", stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def catboost(job, X, y, new):
    """Return the result of one of the worker's jobs, and the seconds that it took there."""
    process = worker()
    # As lists, because the two interpreters may have different versions of pandas.
    pickle.dump((job, X.to_dict("list"), y.tolist(), new.to_dict("list")), process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)
