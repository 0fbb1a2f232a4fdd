"""Lay out the measures of one or more methods as text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..decisions import shortest_range
from ..evaluation.metrics import Predictions, calibration, joined, noise

BASELINE = "always the median"


def grid(rows: Sequence[Sequence[object]]) -> str:
    """Align the first column to the left and the others to the right."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell!s:{'>' if i else '<'}{widths[i]}}" for i, cell in enumerate(row))
        for row in rows
    )


def mean_and_spread(values: list[float]) -> str:
    """Give the mean and, over several folds, the standard deviation."""
    known = [value for value in values if not np.isnan(value)]
    if not known:
        return "-"
    mean = f"{np.mean(known):z.4f}"
    return f"{mean} +- {np.std(known, ddof=1):.4f}" if len(known) > 1 else mean


def report(
    results: dict[str, list[Predictions]],
    baseline: list[Predictions],
    classes: list[str],
    coverage: float | None,
    cost: object,
) -> str:
    """Show each method's folds beside the baseline's, then each method in detail."""
    k, columns = len(classes), results | {BASELINE: baseline}
    scores = [[fold.scores(k) for fold in folds] for folds in columns.values()]
    table = [["", *columns]]
    for name in scores[0][0]:
        table.append([name, *(mean_and_spread([fold[name] for fold in s]) for s in scores)])
    parts = [grid(table)]
    for method, folds in results.items():
        rows = joined(folds)
        confusion = rows.confusion(k)
        lines = [f"{method}: true class down, predicted across", matrix(confusion, classes)]
        if rows.probabilities is not None:
            lines += about_probabilities(rows, coverage)
            missed = (confusion.sum(axis=0) == 0) & (confusion.sum(axis=1) > 0)
            if missed.any() and cost != "balanced" and len(rows.actual) >= 10 * k:
                names = ", ".join(np.array(classes)[missed])
                lines.append(f"Never predicted: {names}. To find rare classes, use --cost balanced")
        if len(folds) > 1:
            lines.append(verdict(method, folds, baseline))
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def matrix(confusion: np.ndarray, classes: list[str]) -> str:
    """Show the counts, and the share of each class that was found."""
    table = [["", *classes, "recall"]]
    for rank, (name, row) in enumerate(zip(classes, confusion, strict=True)):
        counts = (f"{count:.0f}" if count > 100 else f"{count:.3g}" for count in row)
        table.append([name, *counts, f"{row[rank] / row.sum():.2f}" if row.any() else "-"])
    return grid(table)


def about_probabilities(rows: Predictions, coverage: float | None) -> list[str]:
    """Check the probabilities, and the ranges made from them, against what happened."""
    sides = zip(*calibration(rows), strict=True)
    said, seen = ("  ".join(f"{share:.2f}" for share in side) for side in sides)
    lines = [f"Probability predicted  {said}", f"            observed   {seen}"]
    if coverage:
        low, high = shortest_range(np.asarray(rows.probabilities), coverage)
        held = np.average((low <= rows.actual) & (rows.actual <= high), weights=rows.weights)
        width = np.average(high - low + 1, weights=rows.weights)
        outcome = f"held the truth in {held:.1%} of rows, and spans {width:.2f} classes"
        lines.append(f"The {coverage:.0%} range {outcome}")
    return lines


def verdict(method: str, folds: list[Predictions], baseline: list[Predictions]) -> str:
    """Say whether the method beats guessing by more than the folds differ."""
    measure = "ranked probability score"
    if folds[0].probabilities is None:
        measure, baseline = "mean error", [replace(b, probabilities=None) for b in baseline]
    gains = np.array([b.loss() - fold.loss() for fold, b in zip(folds, baseline, strict=True)])
    gain, chance = gains.mean(), noise(gains)
    outcome = "beats guessing" if gain > chance else "does not clearly beat guessing"
    return f"{method} {outcome}: it gains {gain:z.3f} in {measure}; fold noise is {chance:.3f}"
