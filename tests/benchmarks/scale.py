"""Time, memory and error as tables grow long, wide, or rich in classes."""

import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

from models import ExtendedBinary

from .measure import print_table, run_python

# (rows, columns, classes)
SHAPES = [(1000, 20, 5), (100_000, 20, 5), (1_000_000, 20, 5), (10_000, 500, 5), (20_000, 20, 50)]
TEST_ROWS = 20_000
LIBRARIES = ["ExtendedBinary", "LightGBM", "CatBoost"]


def made_up_table(rows, columns, k):
    """Smooth effects, steps, interactions, a heavy tail, blanks, words, and useless columns."""
    random = np.random.default_rng(0)
    x = random.normal(size=(columns - 2, rows))
    shop, plan = random.integers(30, size=rows), random.integers(3, size=rows)
    score = x[0] + np.tanh(2 * x[1]) + 0.7 * x[2] * x[3] + 1.5 * ((x[4] > 0.3) & (x[5] < 1))
    score += np.abs(x[6]) + np.sin(shop) + 0.5 * plan * x[7] + 0.7 * random.normal(size=rows)
    x[0], x[1] = np.exp(2 * x[0]), np.where(random.random(rows) < 0.05, np.nan, 1000 * x[1])
    frame = pd.DataFrame(x.T.round(4)).add_prefix("x")
    words = {"shop": np.char.add("s", shop.astype(str)), "plan": np.array(list("abc"))[plan]}
    return frame.assign(**words, label=pd.qcut(score, k, labels=False))


def run():
    commands, calls = [], []
    for rows, columns, k in SHAPES:
        shape, frame = (
            f"{rows:,} x {columns}, {k} classes",
            made_up_table(rows + TEST_ROWS, columns, k),
        )
        with tempfile.TemporaryDirectory() as folder:
            frame[:rows].to_csv(Path(folder, "train.csv"), index=False)
            frame[rows:].to_csv(Path(folder, "test.csv"), index=False)
            commands.append([shape])
            for line in [
                "train train.csv --label label --out model.pt",
                "score model.pt train.csv --out scored.csv",
                "cross-validate train.csv --label label",
            ]:
                seconds, peak, _ = run_python(folder, "-m", "models", *line.split())
                commands[-1].append(f"{seconds:.1f} s, {peak:.0f} MB")
            for name in LIBRARIES:
                job = ["-m", "benchmarks.one_job", name, "train.csv", "test.csv"]
                seconds, peak, output = run_python(folder, *job)
                error, latency = map(float, output[-1].split())
                calls.append(
                    [shape, name, error, f"{seconds:.1f}", f"{peak:.0f}", f"{latency:.1f}"]
                )
    print_table("Commands", ["Table", "train", "score", "cross-validate"], commands)
    header = ["Table", "Model", "Error", "Seconds", "Peak MB", "One row, ms"]
    print_table("Python calls", header, calls)

    frame = made_up_table(1000, 22, 5).select_dtypes("number")
    y, X = frame.pop("label"), frame.to_numpy()
    model = ExtendedBinary().fit(X, y)
    seconds = np.median(timeit.repeat(lambda: model.predict(X[:1]), number=1, repeat=1001))
    print(f"\nOne row of a 20-column array: {1000 * seconds:.2f} ms")
