"""Turn dates and many-valued categories into a few numbers each."""

import numpy as np

from ..evaluation.folds import deal

DAY = 86_400
YEAR = 365.2425 * DAY
SMOOTHING = 10  # a category's mean is shrunk as if this many average rows were added to it
FOLDS = 10


def find_cycles(seconds: np.ndarray) -> list[str]:
    """Return the cycles that these dates go round often enough to tell them from the trend."""
    seconds = seconds[~np.isnan(seconds)]
    days = np.unique(seconds // DAY)
    if len(days) < 3:
        return []
    allowed = {
        "year": np.ptp(seconds) > 1.25 * YEAR,
        "week": np.ptp(days) >= 14 and np.diff(days).min() < 7,
        "day": np.ptp(seconds % DAY) > 3600,  # more than a change of the clocks
    }
    return [cycle for cycle, is_allowed in allowed.items() if is_allowed]


def cycle_numbers(seconds: np.ndarray, cycle: str) -> list[np.ndarray]:
    """Return the season as a point on a circle, the weekday from Monday, or the time of day."""
    if cycle == "year":
        angle = 2 * np.pi * seconds / YEAR
        return [np.sin(angle), np.cos(angle)]
    return [(seconds // DAY + 3) % 7 if cycle == "week" else seconds % DAY]


def summarise(
    codes: np.ndarray, size: int, ranks: np.ndarray, weights: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Describe each category by its mean rank and its log count.

    Return that for each category and then for a blank, (2, size + 1); and for each training row,
    (2, rows), from other folds alone, since a row's own label would give the answer away.
    """
    codes, folds = codes % (size + 1), deal(ranks, groups, FOLDS, seed=1)
    residuals = ranks - np.average(ranks, weights=weights)
    sums, counts = (
        np.bincount(folds * (size + 1) + codes, values, FOLDS * (size + 1)).reshape(FOLDS, -1)
        for values in (weights * residuals, weights)
    )

    def describe(total: np.ndarray, count: np.ndarray) -> np.ndarray:
        return np.stack([total / (count + SMOOTHING), np.log1p(count.clip(0))])

    others = [(table.sum(axis=0) - table)[folds, codes] for table in (sums, counts)]
    like_a_fold = 1 - 1 / FOLDS
    return describe(like_a_fold * sums.sum(0), like_a_fold * counts.sum(0)), describe(*others)
