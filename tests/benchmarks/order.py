"""Does using the order give smaller misses? One learner, asked in three ways."""

from collections import defaultdict

import numpy as np

from models import ExtendedBinary, Midpoint, Multiclass

from . import tables
from .measure import print_table

SEEDS = 5


def run():
    misses, suite = defaultdict(list), tables.suite("field")
    for seed in range(SEEDS):
        for _, X, y in suite:
            for train, test in tables.folds(len(y)):
                predicted = {}
                for method in (ExtendedBinary, Midpoint, Multiclass):
                    model = method(seed=seed).fit(X.iloc[train], y[train])
                    predicted[method.__name__] = model.predict(X.iloc[test])
                model.set_params(cost="absolute")
                predicted['Multiclass(cost="absolute")'] = model.predict(X.iloc[test])
                for name, ranks in predicted.items():
                    miss = np.abs(ranks - y[test])
                    misses[name].append([miss.mean(), np.mean(miss == 0), np.mean(miss > 1)])
    rows = []
    for name, figures in misses.items():
        errors, right, far = np.reshape(figures, (SEEDS, -1, 3)).mean(axis=1).T
        rows.append(
            [name, f"{errors.mean():.3f} +- {errors.std(ddof=1):.3f}", right.mean(), far.mean()]
        )
    print_table(
        f"Field tables, {SEEDS} seeds",
        ["Method", "Mean error", "Accuracy", "Off by 2 or more"],
        rows,
    )
