"""The README's exercises: each edit applied to each script, over several seeds."""

import contextlib
import io
import re
import tempfile
from argparse import Namespace
from pathlib import Path

import numpy as np

from .measure import ROOT, print_table

SCRIPTS = ["house_price_ord.py", "boston_ord.py"]
SEEDS = range(1, 11)


def exercises():
    """Return each exercise's title and its diff."""
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    return dict(re.findall(r"(?ms)^\*\*(\d\. .*?)\*\*.*?^```diff\n(.*?)^```", page))


def edited(script, diff):
    """Apply a diff, in which each new line follows the line that it replaces or extends."""
    source = (ROOT / script).read_text(encoding="utf-8")
    lines = diff.splitlines(keepends=True)
    for old, new in zip(lines[::2], lines[1::2], strict=True):
        assert source.count(f"\n{old[1:]}") == 1, f"{script} lacks {old}"
        kept = "" if old.startswith("-") else old[1:]
        source = source.replace(f"\n{old[1:]}", f"\n{kept}{new[1:]}")
    return source


def output_of(source, seed, epochs=None):
    """Run a script's source in a scratch folder, and return what it prints."""
    demo = {"__name__": "edited"}
    exec(source, demo)
    options = Namespace(seed=seed, epochs=epochs or demo["EPOCHS"], load=False)
    options.train = ROOT / f"data/{demo['NAME']}_train_ord.txt"
    options.test = ROOT / f"data/{demo['NAME']}_test_ord.txt"
    printed = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(Path(folder)),
        contextlib.redirect_stdout(printed),
    ):
        demo["run"](options)
    return printed.getvalue()


def scores_on_test_rows(source, seed):
    printed = output_of(source, seed)
    figures = re.search(r"test rows +mean error (\S+) classes, accuracy (\S+)", printed)
    return float(figures[1]), float(figures[2])


def summary(source):
    errors, accuracies = np.transpose([scores_on_test_rows(source, seed) for seed in SEEDS])
    return [f"{errors.mean():.2f} +- {errors.std(ddof=1):.2f}", f"{accuracies.mean():.2f}"]


def run():
    rows = []
    for title, diff in ({"No edit": ""} | exercises()).items():
        houses, boston = (summary(edited(script, diff)) for script in SCRIPTS)
        rows.append([title, *houses, *boston])
    header = ["Edit", "Houses, error", "Accuracy", "Boston, error", "Accuracy"]
    print_table(f"Test rows, {len(SEEDS)} seeds", header, rows)
