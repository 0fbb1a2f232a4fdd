"""State how new rows differ from training's: a far cell, another unit, or many more blanks."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .types.base import Column

SAMPLE_ROWS = 5000  # enough to know a share within 1.5 points
MIN_SHARE = 0.02  # what training never showed may still happen this often
SURPRISE = math.log(100_000)  # ordinary rows raise a false alarm at most once in so many checks
MIN_ROWS = math.ceil(SURPRISE / -math.log(MIN_SHARE))  # fewer could never be surprising enough
MIN_SHIFT = 0.4  # of the way from the usual share to all the rows, so that half of them is enough
MIN_RATIO = 1.05  # by which a size must pass training's, so that next year is not another unit

type Place = Callable[[int], str]  # names a row for the user


class Profile(NamedTuple):
    """What a training column held. Before format 4, `low` and `high` had some sizes beyond them."""

    lowest: float = -math.inf
    highest: float = math.inf
    low: float = -math.inf  # the smallest size but 0, which is the same in any unit
    high: float = math.inf  # the largest size
    below: float = 0.0  # the shares of the sizes that lay beyond those two
    above: float = 0.0
    blank: float = 0.0


def profile_of(column: Column) -> Profile:
    """Sum up a training column."""
    blank = float(column.is_blank().mean())
    values = column.type.ordered_values(column)
    if values is None or np.isnan(values).all():
        return Profile(blank=blank)
    extremes = float(np.nanmin(values)), float(np.nanmax(values))
    sizes = sizes_of(column)
    if not len(sizes):
        return Profile(*extremes, blank=blank)
    return Profile(*extremes, float(sizes.min()), float(sizes.max()), blank=blank)


def sizes_of(column: Column) -> np.ndarray:
    """Return the values that a change of unit would alter, without their signs."""
    values = column.type.ordered_values(column)
    if values is None or not column.type.has_unit:
        return np.empty(0)
    sizes = np.abs(values)
    return sizes[sizes > 0]


def remarks_on(column: Column, profile: Profile, place: Place) -> Iterator[str]:
    """Say how new rows plainly differ from training's."""
    unit = None
    if len(column) >= MIN_ROWS:
        sample = column
        if len(column) > SAMPLE_ROWS:
            sample = column.take(np.random.default_rng(0).integers(len(column), size=SAMPLE_ROWS))
        is_blank = sample.is_blank()
        # New words count as blanks, and are reported as what they are.
        if not column.unseen_count and is_unusual(is_blank, profile.blank):
            share = is_blank.mean()
            yield f"{share:.0%} of the cells are blank, against {profile.blank:.0%} in training"
        unit = other_unit(sample, profile)
    if remark := unit or far_cells(column, profile, place):
        yield remark


def far_cells(column: Column, profile: Profile, place: Place) -> str | None:
    """Name the first cell that is far outside training's range."""
    values = column.type.ordered_values(column)
    if values is None:
        return None
    low, high = column.type.plausible_range(profile.lowest, profile.highest)
    if len(values) == 1 and low <= values.item() <= high:  # for speed, on one wide row
        return None
    rows = np.flatnonzero((values < low) | (values > high))
    if not len(rows):
        return None
    cell = f"{column.type.show(values[rows[0]])} {place(int(rows[0]))}"
    trained = column.type.span(np.array([profile.lowest, profile.highest]))
    others = f", as are {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"{cell} is far outside training's range of {trained}{others}"


def other_unit(column: Column, profile: Profile) -> str | None:
    """Say so if many values are smaller or larger than training's were."""
    sizes = sizes_of(column)
    sides = [
        ("smaller", profile.low, sizes < profile.low / MIN_RATIO, profile.below),
        ("larger", profile.high, sizes > profile.high * MIN_RATIO, profile.above),
    ]
    for side, end, is_beyond, usual in sides:
        if is_unusual(is_beyond, usual):
            finding = f"{is_beyond.mean():.0%} of the values are {side} in size"
            contrast = f"than {column.type.show(end)}, against {usual:.0%} in training"
            return f"{finding} {contrast}; has the unit changed?"
    return None


def is_unusual(marked: np.ndarray, usual: float) -> bool:
    """Say whether far more rows are marked than usual.

    Chance must not explain it either, which is judged by Chernoff's bound on a binomial tail.
    """
    usual = max(usual, MIN_SHARE)
    share = np.count_nonzero(marked) / max(1, len(marked))
    if share <= usual + MIN_SHIFT * (1 - usual):
        return False
    divergence = share * math.log(share / usual)
    if share < 1:
        divergence += (1 - share) * math.log((1 - share) / (1 - usual))
    return bool(len(marked) * divergence > SURPRISE)
