"""Split rows so that a test is fair: nothing in it was seen, in any form, in training."""

from collections.abc import Sequence

import numpy as np

Folds = list[tuple[np.ndarray, np.ndarray]]  # the training rows and the test rows of each fold
MAX_UNFOLDED = 200_000


def deal(ranks: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Give each row a fold, by dealing out the shuffled groups from the lowest ranks up."""
    members = ((np.bincount(groups) > 0).cumsum() - 1)[groups]  # numbered without gaps
    means = np.bincount(members, ranks) / np.bincount(members)
    shuffled = np.random.default_rng(seed).permutation(len(means))
    fold_of = np.empty(len(means), int)
    fold_of[shuffled[np.argsort(means[shuffled], kind="stable")]] = np.arange(len(means)) % folds
    return fold_of[members]


def stratified_folds(ranks: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> Folds:
    """Test every row once, and keep each group on one side."""
    fold_of = deal(ranks, groups, folds, seed)
    return [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(folds)]


def time_folds(times: np.ndarray, folds: int) -> Folds:
    """Cut time into folds + 1 stretches, and test each but the first after all that came before.

    >>> time_folds(np.array([3, 1, 2, 2]), 2)
    [(array([1]), array([2, 3])), (array([1, 2, 3]), array([0]))]
    """
    moments, counts = np.unique(times, return_counts=True)
    starts = [0]
    for left in range(folds, 0, -1):  # a moment is never split, and no stretch is empty
        start = np.searchsorted(counts.cumsum(), len(times) * (1 - left / (folds + 1)), "right")
        starts.append(int(np.clip(start, starts[-1] + 1, len(moments) - left)))
    stretch = np.searchsorted(moments[starts[1:]], times, "right")
    return [(np.flatnonzero(stretch <= f), np.flatnonzero(stretch == f + 1)) for f in range(folds)]


def first_twins(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Return, for each row, the first row that is the same in every column."""
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        hashes ^= np.where(column == column, column + 0.0, np.inf).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    _, first, positions = np.unique(hashes, return_index=True, return_inverse=True)
    return first[positions]


def copies(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Group identical rows, unless the columns are so plain that rows would match by chance."""
    twins, alone = first_twins(columns), np.arange(len(columns[0]))
    if (twins == alone).all():
        return alone
    expected = float(len(twins))  # twins of one row, if the columns were independent
    for column in columns:
        expected *= np.square(np.unique(column, return_counts=True)[1] / len(column)).sum()
        if expected < 0.05:
            return twins
    return alone


def merged(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Join two groupings, each numbered from 0, so that rows together in either stay together."""
    groups = np.arange(len(first))
    while True:
        before = groups
        for grouping in (first, second):
            lowest = np.full(grouping.max() + 1, len(groups))
            np.minimum.at(lowest, grouping, groups)
            groups = groups[lowest[grouping]]
        if np.array_equal(groups, before):
            return groups


def unfold_counts(
    columns: Sequence[np.ndarray], ranks: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Turn a frequency table back into rows; return which row each came from, and its weight.

    Holding out a whole line of such a table would hide a class, and not a few people. It is known
    by its whole-number weights, and by listing the same predictors once for each of their classes.
    """
    rows = np.arange(len(ranks))
    if (weights != weights.round()).any() or weights.max() <= 1:
        return rows, weights
    lines = np.unique(first_twins([*columns, ranks]), return_counts=True)[1]
    if np.ptp(lines) or len(lines) < 1.5 * len(np.unique(first_twins(columns))):
        return rows, weights
    repeats = np.ceil(weights * min(1, MAX_UNFOLDED / weights.sum())).astype(int).clip(1)
    return rows.repeat(repeats), (weights / repeats).repeat(repeats)
