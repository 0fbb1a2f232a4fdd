"""Made-up tables of the kinds that can defeat a network."""

import numpy as np
import pandas as pd

from .accuracy import CONTESTANTS, OURS, judge
from .measure import print_table

SEEDS, TEST_ROWS = 10, 1000
NAMES = [OURS, "LightGBM", "mord"]


def fifths(score):
    return pd.qcut(score, 5, labels=False)


def code(random, rows):
    days = np.where(random.random(rows) < 0.9, 999, random.integers(0, 30, rows))
    return np.column_stack([days, random.normal(size=rows)]), np.where(days == 999, 2, days // 6)


def wide(random, rows):
    X = random.normal(size=(rows, 1000))
    return X, fifths(X[:, :3].sum(axis=1) + 1.3 * random.normal(size=rows))


def linear(random, rows):
    X = random.normal(size=(rows, 10))
    return X, fifths(X @ random.normal(size=10) / 2 + random.normal(size=rows))


def noise(random, rows):
    return random.normal(size=(rows, 5)), np.arange(rows) % 5


def copied(random, rows):
    X, y = noise(random, rows)
    X[:300], y[:300] = X[300:600], y[300:600]
    return X, y


def flag(random, rows):
    X = random.normal(size=(rows, 10))
    X[:, 9] = (np.arange(rows) % 100 == 0) | (np.arange(rows) >= rows - TEST_ROWS)
    ordinary = np.digitize(X[:, 0] + 0.6 * random.normal(size=rows), [-0.5, 0.5])
    return X, np.where(X[:, 9], 3, ordinary)


CASES = {
    "999 for never in 90% of rows": (code, 3000),
    "1,000 columns, of which 3 matter": (wide, 300),
    "A linear truth": (linear, 100),
    "Random labels": (noise, 19),
    "Random labels, every row twice": (copied, 600),
    "A class of 1% that a flag marks, tested on that class": (flag, 500),
}


def run():
    lines = []
    for title, (make, rows) in CASES.items():
        figures, split = [], np.split(np.arange(rows + TEST_ROWS), [rows])
        for seed in range(SEEDS):
            X, y = make(np.random.default_rng(seed), rows + TEST_ROWS)
            figures.append([judge(CONTESTANTS[n], pd.DataFrame(X), y, *split) for n in NAMES])
        cells = (f"{score:.3f} / {error:.3f}" for score, error, _ in np.mean(figures, axis=0))
        lines.append([title, f"{rows:,}", *cells])
    print_table(f"Score / error, {SEEDS} seeds", ["Table", "Rows", *NAMES], lines)
