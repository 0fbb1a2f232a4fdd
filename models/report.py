"""Measure ordinal predictions, and lay the figures out as text."""

from collections.abc import Sequence

import numpy as np


def confusion_matrix(actual: np.ndarray, predicted: np.ndarray, k: int) -> np.ndarray:
    """Count rows by (true rank, predicted rank). Always (k, k), so absent classes shift nothing."""
    return np.bincount(actual * k + predicted, minlength=k * k).reshape(k, k)


def metrics(confusion: np.ndarray) -> dict[str, float]:
    """Summarise a confusion matrix. Kappa is NaN if truth and prediction are one same class."""
    ranks = np.arange(len(confusion))
    miss = np.abs(ranks[:, None] - ranks)  # (k, k): how far off each cell is
    shares = confusion / confusion.sum()
    by_chance = (np.outer(shares.sum(axis=1), shares.sum(axis=0)) * miss**2).sum()
    return {
        "accuracy": shares[miss == 0].sum(),
        "within one": shares[miss <= 1].sum(),
        "mean error in ranks": (shares * miss).sum(),
        "quadratic kappa": 1 - (shares * miss**2).sum() / by_chance if by_chance else np.nan,
    }


def median_rank(ranks: np.ndarray) -> int:
    """Return the best constant guess: no other has a lower mean error."""
    return int(np.quantile(ranks, 0.5, method="lower"))


def grid(rows: Sequence[Sequence[object]]) -> str:
    """Align the first column to the left and the others to the right."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell!s:{'>' if i else '<'}{widths[i]}}" for i, cell in enumerate(row))
        for row in rows
    )


def report(results: dict[str, list[np.ndarray]], classes: list[str]) -> str:
    """Show confusion matrices, one per fold, side by side. The last entry is the baseline."""
    scores = [[metrics(confusion) for confusion in folds] for folds in results.values()]
    table = [["", *results]]
    for name in scores[0][0]:
        table.append([name, *(mean_and_spread([fold[name] for fold in s]) for s in scores)])
    parts = [grid(table)]
    for method, folds in list(results.items())[:-1]:
        counts = [[name, *row] for name, row in zip(classes, np.sum(folds, axis=0), strict=True)]
        parts.append(
            f"{method}: true class down, predicted across\n{grid([['', *classes], *counts])}"
        )
    return "\n\n".join(parts)


def mean_and_spread(values: list[float]) -> str:
    """Give the mean and, over several folds, the standard deviation."""
    known = [value for value in values if not np.isnan(value)]
    if not known:
        return "undefined"
    mean = f"{np.mean(known):z.4f}"
    return f"{mean} +- {np.std(known, ddof=1):.4f}" if len(known) > 1 else mean
