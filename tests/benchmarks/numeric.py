"""Time beside CatBoost when it has no categories to handle: the unseen tables, one-hot encoded."""

import numpy as np
import pandas as pd

from models import ExtendedBinary

from . import tables
from .catboost_client import catboost
from .encoding import as_numbers
from .measure import print_table, timed


def ours(X, y, new):
    return timed(lambda: ExtendedBinary().fit(X, y).predict(new))


def classifier(X, y, new):
    chances, seconds = catboost("classifier", X, y, new)
    return (chances.cumsum(axis=1) < 0.5).sum(axis=1), seconds


def regressor(X, y, new):
    ranks, seconds = catboost("regressor", X, y, new)
    return ranks.round().clip(0, y.max()), seconds


CONTESTANTS = {
    "ExtendedBinary": ours,
    "CatBoost's classifier, stopped early": classifier,
    "CatBoost's default regressor, rounded": regressor,
}


def run(suite=None):
    errors, seconds = ({name: [] for name in CONTESTANTS} for _ in range(2))
    for _, X, y in suite or tables.suite("unseen"):
        for train, test in tables.folds(len(y)):
            rows, new = map(pd.DataFrame, as_numbers(X.iloc[train], X.iloc[test]))
            present, ranks = np.unique(y[train], return_inverse=True)
            for name, contestant in CONTESTANTS.items():
                predicted, taken = contestant(rows, ranks, new)
                errors[name].append(np.abs(present[predicted.astype(int)] - y[test]).mean())
                seconds[name].append(taken)
    our_time = sum(seconds["ExtendedBinary"])
    rows = []
    for name in CONTESTANTS:
        time = sum(seconds[name])
        rows.append([name, np.mean(errors[name]), f"{time:.1f}", f"{time / our_time:.1f}"])
    print_table("Numbers only", ["", "Mean error", "Seconds", "Time / ours"], rows)
