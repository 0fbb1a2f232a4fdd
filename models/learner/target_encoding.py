"""Target encoding: describe each of many categories by the labels of its rows."""

import numpy as np

from ..table.rows import Rows

SMOOTHING = 10  # a category's mean is shrunk as if this many average rows were added to it
FOLDS = 10  # so that a training row's encoding rests on nearly as many rows as a new row's


def target_encode(codes: np.ndarray, categories: int, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Describe each category by its mean rank and its log count.

    Return that for each category and then for a blank, (2, categories + 1); and for each training
    row, (2, rows), from other folds alone, since a row's own label would give the answer away.
    """
    size = categories + 1
    codes = np.where(codes < 0, categories, codes)
    folds = rows.folds(FOLDS, seed=1)
    residuals = rows.ranks - np.average(rows.ranks, weights=rows.weights)
    cells = folds * size + codes
    sums = np.bincount(cells, rows.weights * residuals, FOLDS * size).reshape(FOLDS, size)
    counts = np.bincount(cells, rows.weights, FOLDS * size).reshape(FOLDS, size)

    like_a_fold = 1 - 1 / FOLDS  # scale the totals to what a training row sees
    for_new_rows = mean_and_count(like_a_fold * sums.sum(axis=0), like_a_fold * counts.sum(axis=0))
    from_other_folds = mean_and_count(sums.sum(axis=0) - sums, counts.sum(axis=0) - counts)
    return for_new_rows, from_other_folds[:, folds, codes]


def mean_and_count(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the shrunken means, and the log counts."""
    return np.stack([sums / (counts + SMOOTHING), np.log1p(counts.clip(0))])
