"""Scores and time on a suite of real tables, beside the peers."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from models import ExtendedBinary

from . import tables
from .measure import print_table, timed
from .peers import PEERS

OURS = "ExtendedBinary"


def ours(X, y, new):
    return timed(lambda: ExtendedBinary().fit(X, y).predict_proba(new))


CONTESTANTS = {OURS: ours} | PEERS


def judge(contestant, X, y, train, test):
    """Return the ranked probability score, the error of the median class, and the seconds."""
    present, ranks = np.unique(y[train], return_inverse=True)
    chances = np.zeros((len(test), y.max() + 1))
    chances[:, present], seconds = contestant(X.iloc[train], ranks, X.iloc[test])
    below, truth = chances.cumsum(axis=1), y[test, None] <= np.arange(y.max() + 1)
    error = np.abs((below < 0.5).sum(axis=1) - y[test]).mean()
    return np.square(below - truth).sum(axis=1).mean(), error, seconds


def geometric_mean(values):
    return float(np.exp(np.log(values).mean()))


def run(name, chart):
    suite = tables.suite(name) if name in tables.SUITES else tables.folder(Path(name))
    results = defaultdict(list)
    for _, X, y in suite:
        for train, test in tables.folds(len(y)):
            for who, contestant in CONTESTANTS.items():  # in turns, so noise falls on all alike
                results[who].append(judge(contestant, X, y, train, test))
    # (tables, contestants) each
    scores, errors, seconds = np.reshape(list(results.values()), (len(results), -1, 4, 3)).mean(2).T
    best, totals = scores[:, 1:].min(axis=1), 4 * seconds.sum(axis=0)
    rows = [
        [title, f"{len(y):,}", *line, line[0] / lowest]
        for (title, _, y), line, lowest in zip(suite, scores, best, strict=True)
    ]
    rows += [
        ["**Mean score**", "", *scores.mean(axis=0), geometric_mean(scores[:, 0] / best)],
        ["**Mean error**", "", *errors.mean(axis=0), ""],
        ["**Seconds**", "", *(f"{total:.1f}" for total in totals), ""],
        ["**Speed / CatBoost's**", "", *(f"{totals[1] / total:.1f}" for total in totals), ""],
    ]
    print_table(
        f"Ranked probability score: {name}", ["Table", "Rows", *results, "Ours / best peer"], rows
    )
    if chart:
        draw(
            dict(zip(results, zip(totals, scores.mean(axis=0), strict=True), strict=True)),
            len(suite),
            chart,
        )


def draw(points, count, path):
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        colour, marker = ("#0b5cad", "o") if name == OURS else ("#666666", "s")
        axes.scatter(*point, color=colour, marker=marker)
        place = {"xytext": (7, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(name, point, color=colour, **place)
    axes.set(xscale="log", xlabel="Seconds to fit and predict, on one thread (log scale)")
    axes.set(ylabel="Mean ranked probability score", title=f"{count} tables: lower left is better")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.25, y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
