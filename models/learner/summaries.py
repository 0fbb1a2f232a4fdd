"""Turn dates and many-valued categories into a few numbers each."""

import numpy as np

from ..table.groups import deal
from ..table.types.date import DAY
from .task import Rows

HOUR = 3600
YEAR = 365.2425 * DAY
FIRST_WEEKDAY = 3  # 1 January 1970 was a Thursday
MIN_DAYS = 3  # different ones, to see any cycle
MIN_YEARS = 1.25  # with less overlap, the season cannot be told from the trend
MIN_WEEKS = 2
SMOOTHING = 10  # a category's mean is shrunk as if this many average rows were added to it
FOLDS = 10  # so that a training row's summary rests on nearly as many rows as a new row's


def find_cycles(seconds: np.ndarray) -> list[str]:
    """Return the cycles that these dates go round often enough to tell them from the trend."""
    seconds = seconds[~np.isnan(seconds)]
    days = np.unique(seconds // DAY)
    if len(days) < MIN_DAYS:
        return []
    allowed = {
        "year": np.ptp(seconds) > MIN_YEARS * YEAR,
        "week": np.ptp(days) >= 7 * MIN_WEEKS and np.diff(days).min() < 7,
        "day": np.ptp(seconds % DAY) > HOUR,  # more than a change of the clocks
    }
    return [cycle for cycle, is_allowed in allowed.items() if is_allowed]


def cycle_numbers(seconds: np.ndarray, cycle: str) -> list[np.ndarray]:
    """Return the season as a point on a circle, the weekday from Monday, or the time of day."""
    if cycle == "year":
        angle = 2 * np.pi * seconds / YEAR
        return [np.sin(angle), np.cos(angle)]
    if cycle == "week":
        return [(seconds // DAY + FIRST_WEEKDAY) % 7]
    return [seconds % DAY]


def summarise(codes: np.ndarray, categories: int, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Describe each category by its mean rank and its log count.

    Return that for each category and then for a blank, (2, categories + 1); and for each training
    row, (2, rows), from other folds alone, since a row's own label would give the answer away.
    """
    size = categories + 1
    codes = np.where(codes < 0, categories, codes)
    folds = deal(rows.ranks, rows.groups, FOLDS, seed=1)
    residuals = rows.ranks - np.average(rows.ranks, weights=rows.weights)
    cells = folds * size + codes
    sums = np.bincount(cells, rows.weights * residuals, FOLDS * size).reshape(FOLDS, size)
    counts = np.bincount(cells, rows.weights, FOLDS * size).reshape(FOLDS, size)

    like_a_fold = 1 - 1 / FOLDS
    for_new_rows = mean_and_count(like_a_fold * sums.sum(axis=0), like_a_fold * counts.sum(axis=0))
    from_other_folds = mean_and_count(sums.sum(axis=0) - sums, counts.sum(axis=0) - counts)
    return for_new_rows, from_other_folds[:, folds, codes]


def mean_and_count(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the shrunken means, and the log counts."""
    return np.stack([sums / (counts + SMOOTHING), np.log1p(counts.clip(0))])
