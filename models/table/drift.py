"""Notice a column that is unlike training's: larger, smaller, or blank."""

import math
from typing import NamedTuple

import numpy as np

from .types.base import Column

SAMPLE_ROWS = 5000  # enough to know a share within 1.5 points
TAIL = 0.05  # of training's sizes lie below its low end, and as many above its high end
MIN_SHARE = 0.02  # what training never showed may still happen this often
SURPRISE = math.log(100_000)  # ordinary rows raise a false alarm at most once in so many checks
MIN_ROWS = math.ceil(SURPRISE / -math.log(MIN_SHARE))  # fewer could never be surprising enough


class Profile(NamedTuple):
    """A training column's usual range of sizes, and the shares of its rows that lay outside it."""

    low: float
    high: float
    below: float
    above: float  # of those that are not 0, which no change of unit makes larger
    blank: float


def sample_of(column: Column) -> Column:
    """Return rows from all over a long column."""
    if len(column) <= SAMPLE_ROWS:
        return column
    return column.take(np.random.default_rng(0).integers(len(column), size=SAMPLE_ROWS))


def known_sizes(column: Column) -> np.ndarray:
    """Return the values without their signs. Later dates are what we expect, so dates have none."""
    values = column.type.ordered_values(column)
    if values is None or not column.type.can_drift:
        return np.empty(0)
    return np.abs(values[~np.isnan(values)])


def profile_of(column: Column) -> Profile:
    """Sum up a training column. Zeros do not set its range, as they are the same in any unit."""
    column = sample_of(column)
    blank = float(column.is_blank().mean())
    sizes = known_sizes(column)
    nonzero = np.sort(sizes[sizes > 0])
    if not len(nonzero):
        return Profile(-math.inf, math.inf, 0.0, 0.0, blank)
    tail = int(TAIL * len(nonzero))
    low, high = float(nonzero[tail]), float(nonzero[-1 - tail])
    return Profile(low, high, float((sizes < low).mean()), float((nonzero > high).mean()), blank)


def is_unusual(marked: np.ndarray, usual: float) -> bool:
    """Say whether the marked rows have gone half the way from their usual share to all the rows.

    Chance must not explain it either, which is judged by Chernoff's bound on a binomial tail.
    """
    usual = max(usual, MIN_SHARE)
    share = np.count_nonzero(marked) / max(1, len(marked))
    if share <= (usual + 1) / 2:
        return False
    divergence = share * math.log(share / usual)
    if share < 1:
        divergence += (1 - share) * math.log((1 - share) / (1 - usual))
    return bool(len(marked) * divergence > SURPRISE)


def drift_of(column: Column, profile: Profile) -> str | None:
    """Say how new rows differ from training's, if they plainly do."""
    if len(column) < MIN_ROWS:
        return None
    if not column.unseen_count:  # new words count as blanks, and are reported as what they are
        is_blank = sample_of(column).is_blank()
        if is_unusual(is_blank, profile.blank):
            share = is_blank.mean()
            return f"{share:.0%} of the cells are blank, against {profile.blank:.0%} in training"

    sizes = known_sizes(sample_of(column))
    sides = [
        ("smaller", profile.low, sizes < profile.low, profile.below),
        ("larger", profile.high, sizes[sizes > 0] > profile.high, profile.above),
    ]
    for side, end, is_beyond, usual in sides:
        if is_unusual(is_beyond, usual):
            finding = f"{is_beyond.mean():.0%} of the values are {side} in size"
            contrast = f"than {column.type.show(end)}, against {usual:.0%} in training"
            return f"{finding} {contrast}; has the unit changed?"
    return None
