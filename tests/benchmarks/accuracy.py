"""Error and time on a folder of tables, beside the peers; and whether using the order helps."""

import warnings
from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure

from models import ExtendedBinary, Midpoint, Multiclass

from .measure import print_table, timed
from .peers import PEERS, median_class

SEEDS = 5


def ours(method, seed=0):
    return lambda X, y, new: method(seed=seed).fit(X, y).predict(new)


OURS = {method.__name__: ours(method) for method in (ExtendedBinary, Midpoint, Multiclass)}
MEDIAN = "Multiclass, median"


def by_median(seed):
    """Blind to the order in training, but not in choosing a class."""
    return lambda X, y, new: median_class(Multiclass(seed=seed).fit(X, y), new)


def evaluate(files, contestants):
    """Return, by name, (sets, 3) scores averaged over four folds, and the total seconds."""
    scores, seconds = defaultdict(list), defaultdict(float)
    for path in files:
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        X, y = table[:, :-1], np.unique(table[:, -1], return_inverse=True)[1]
        order = np.random.RandomState(0).permutation(len(y))
        for test in (order[fold::4] for fold in range(4)):
            train = np.setdiff1d(order, test)
            for name, predict in contestants.items():  # in turns, so that noise falls on all alike
                predicted, elapsed = timed(predict, X[train], y[train], X[test])
                miss = np.abs(predicted - y[test])
                scores[name].append([miss.mean(), np.mean(miss == 0), np.mean(miss > 1)])
                seconds[name] += elapsed
    return {n: np.reshape(s, (-1, 4, 3)).mean(axis=1) for n, s in scores.items()}, seconds


def run(files, chart):
    warnings.simplefilter("ignore")  # the peers' deprecation notices
    scores, seconds = evaluate(files, OURS | PEERS)
    errors = {name: score[:, 0] for name, score in scores.items()}
    rows = [[path.stem, *(e[i] for e in errors.values())] for i, path in enumerate(files)]
    rows.append(["**mean error**", *(e.mean() for e in errors.values())])
    rows.append(["**seconds**", *(f"{s:.1f}" for s in seconds.values())])
    rows.append(
        ["**speed / CatBoost's**", *(f"{seconds['CatBoost'] / s:.1f}" for s in seconds.values())]
    )
    print_table("Mean error in ranks", ["Set", *errors], rows)
    best = np.min([errors[name] for name in PEERS], axis=0)
    wins = np.sum(errors["ExtendedBinary"] <= best)
    print(f"\nBest peer for each set: {best.mean():.3f}. ExtendedBinary is as good on {wins} sets.")
    if chart:
        draw({name: (seconds[name], errors[name].mean()) for name in errors}, len(files), chart)
    compare_with_multiclass(files)


def compare_with_multiclass(files):
    contestants = {}
    for seed in range(SEEDS):
        for method in (ExtendedBinary, Midpoint, Multiclass):
            contestants[method.__name__, seed] = ours(method, seed)
        contestants[MEDIAN, seed] = by_median(seed)
    scores, _ = evaluate(files, contestants)
    runs = {n: np.array([scores[n, seed] for seed in range(SEEDS)]) for n in [*OURS, MEDIAN]}
    rows = []
    for name, run in runs.items():  # (seeds, sets, 3)
        gaps = (run - runs["Multiclass"])[:, :, 0].mean(axis=0)
        worse = [f"{p.stem} +{gap:.3f}" for p, gap in zip(files, gaps, strict=True) if gap > 0]
        errors = run[:, :, 0].mean(axis=1)
        error = f"{errors.mean():.3f} +- {errors.std(ddof=1):.3f}"
        rows.append([name, error, *run.mean(axis=(0, 1))[1:], ", ".join(worse)])
    header = ["Method", "Mean error", "Accuracy", "Off by 2 or more", "Worse than Multiclass on"]
    print_table(f"Does the order help? {SEEDS} seeds", header, rows)


def draw(points, sets, path):
    figure = Figure(figsize=(7.5, 5.5), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        colour, marker = ("#0b5cad", "o") if name in OURS else ("#666666", "s")
        axes.scatter(*point, color=colour, marker=marker)
        side, shift = ("right", -7) if name in OURS else ("left", 7)
        place = {"xytext": (shift, 0), "textcoords": "offset points", "ha": side, "va": "center"}
        axes.annotate(name, point, color=colour, fontsize=9, **place)
    axes.set(xscale="log", xlabel="Seconds to fit and predict, on one thread (log scale)")
    axes.set(ylabel="Mean error in ranks", title=f"{sets} ordinal tables: lower left is better")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.25, y=0.04)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
