"""What each kind of column costs: a table of two plain numbers, plus one column of that kind."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from models import ExtendedBinary

from .measure import print_table, run_python, timed
from .scale import SCORE, TRAIN

SIZES = [20_000, 200_000]


def columns(rows, random):
    moments = pd.Timestamp("2015-01-01") + pd.to_timedelta(random.integers(3e8, size=rows), "s")
    tools = np.char.add("tool ", np.arange(20).astype(str))
    return {
        "A plain number": random.normal(size=rows).round(3),
        "ISO dates and times": moments.strftime("%Y-%m-%d %H:%M:%S"),
        "Month-first dates and times": moments.strftime("%m/%d/%Y %I:%M %p"),
        "Money": [f"${amount:,.2f}" for amount in random.lognormal(8, 1, rows)],
        "A category for every 10 rows": np.char.add(
            "c", random.integers(rows // 10, size=rows).astype(str)
        ),
        "20 ticked options": [";".join(tools[row]) for row in random.random((rows, 20)) < 0.2],
    }


def run():
    lines = {}
    for rows in SIZES:
        random = np.random.default_rng(0)
        X = pd.DataFrame(random.normal(size=(rows, 2)).round(3), columns=["a", "b"])
        y = pd.qcut(X.a + X.b + random.normal(size=rows), 5, labels=False)
        for name, column in columns(rows, random).items():
            with tempfile.TemporaryDirectory() as folder:
                X.assign(c=column, label=y).to_csv(Path(folder, "train.csv"), index=False)
                seconds = [run_python(folder, *job.split())[0] for job in (TRAIN, SCORE)]
            seconds.append(timed(ExtendedBinary().fit, X.assign(c=column), y)[1])
            lines.setdefault(name, [name]).append(" / ".join(f"{s:.1f}" for s in seconds))
    print_table(
        "Seconds: train / score / fit",
        ["Third column", *(f"{n:,} rows" for n in SIZES)],
        lines.values(),
    )
