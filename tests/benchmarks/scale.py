"""Time, memory and error as tables grow long, wide, or rich in classes."""

import pickle
import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

from models import load

from .measure import print_table, run_python
from .one_job import read

# (rows, columns, classes)
SHAPES = [(1000, 20, 5), (100_000, 20, 5), (500_000, 20, 5), (1_000_000, 20, 5)]
SHAPES += [(10_000, 500, 5), (20_000, 20, 50)]
TEST_ROWS = 20_000
TRAIN = "-m models train train.csv --label label --out model.pt"
SCORE = "-m models score model.pt train.csv --out scored.csv"
VALIDATE = "-m models cross-validate train.csv --label label"
LIGHTGBM = "-m benchmarks.one_job train.csv model.pickle"


def made_up_table(rows, columns, k):
    """Smooth effects, steps, interactions, a heavy tail, blanks, words, and useless columns."""
    random = np.random.default_rng(1)
    x, words = (
        random.normal(size=(columns - 4, rows)),
        random.integers([30, 3, 8, 12], size=(rows, 4)),
    )
    score = x[0] + np.tanh(2 * x[1]) + 0.7 * x[2] * x[3] + 1.5 * ((x[4] > 0.3) & (x[5] < 1))
    score += np.abs(x[6]) + np.sin(words[:, 0]) + 0.5 * words[:, 1] * x[7]
    score += 0.7 * random.normal(size=rows)
    x[0], x[1] = np.exp(2 * x[0]), 1000 * x[1]
    x[random.random(x.shape) < 0.02] = np.nan
    texts = pd.DataFrame(np.char.add("word", words.astype(str))).add_prefix("t")
    frame = pd.DataFrame(x.T.round(4)).add_prefix("x").join(texts)
    return frame.assign(label=pd.qcut(score, k, labels=False))


def error_and_latency(model, X, y):
    """Return the error of the median class, and the milliseconds to predict one row."""
    medians, row = (model.predict_proba(X).cumsum(axis=1) < 0.5).sum(axis=1), X[:1]
    seconds = np.median(timeit.repeat(lambda: model.predict(row), number=1, repeat=51))
    return np.abs(medians - y).mean(), 1000 * seconds


def run():
    commands, races = [], []
    for rows, columns, k in SHAPES:
        shape, frame = (
            f"{rows:,} x {columns}, {k} classes",
            made_up_table(rows + TEST_ROWS, columns, k),
        )
        with tempfile.TemporaryDirectory() as folder:
            frame[:rows].to_csv(Path(folder, "train.csv"), index=False)
            frame[rows:].to_csv(Path(folder, "test.csv"), index=False)
            turns = [
                [run_python(folder, *job.split()) for job in (TRAIN, LIGHTGBM)] for _ in range(3)
            ]
            ours, theirs = np.median(turns, axis=0)
            others = [run_python(folder, *job.split()) for job in (SCORE, VALIDATE)]
            models = (
                load(Path(folder, "model.pt")),
                pickle.loads(Path(folder, "model.pickle").read_bytes()),
            )
            X, y = read(Path(folder, "test.csv"))
        commands.append([shape, *(f"{s:.1f} s, {mb:,.0f} MB" for s, mb in [ours, *others])])
        errors, latencies = np.transpose([error_and_latency(model, X, y) for model in models])
        pairs = [f"{errors[0]:.3f} / {errors[1]:.3f}", f"{latencies[0]:.1f} / {latencies[1]:.1f}"]
        races.append(
            [shape, f"{ours[0]:.1f} / {theirs[0]:.1f}", f"{theirs[0] / ours[0]:.2f}", *pairs]
        )
    print_table(
        "Ours / LightGBM",
        ["Table", "Seconds to train", "Speed ratio", "Error", "One row, ms"],
        races,
    )
    print_table("Commands", ["Table", "train", "score", "cross-validate"], commands)
