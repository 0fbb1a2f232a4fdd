"""Find columns that alone give the label: a copy of it, its source, or an ID sorted by it.

Sort the rows by such a column, and neighbours almost always have the same label.
"""

import numpy as np

from ..table.dataset import Dataset
from .suspects import MIN_PER_CLASS, values_of

SAMPLE_ROWS = 5000  # of a longer table; they measure a share to about a point
MAX_CHANGES = 0.2  # of the changes of label that chance gives; a copy with 5% of typos has 0.13
MAX_VALUE_CHANGES = 0.5  # the same, from value to value. Random IDs have 1, and any trend far less
MIN_EXPECTED = 15  # changes by chance. With fewer, their absence could be luck
MIN_FILLED = 0.5  # of the rows must have a value, for the blank rows to be set aside


def columns_that_give_the_label(dataset: Dataset) -> list[str]:
    """Return their names."""
    sample = np.random.default_rng(0).choice(len(dataset), min(len(dataset), SAMPLE_ROWS), False)
    ranks = dataset.labels.ranks[sample]
    found = []
    for name, column in dataset.columns.items():
        values, is_ordered = values_of(column.take(sample))
        is_filled = ~np.isnan(values)
        if is_filled.mean() >= MIN_FILLED:
            is_leak = gives_label(values[is_filled], ranks[is_filled], is_ordered)
        else:
            is_leak = gives_label(np.where(is_filled, values, np.inf), ranks, is_ordered)
        if is_leak:
            found.append(name)
    return found


def gives_label(values: np.ndarray, ranks: np.ndarray, is_ordered: bool) -> bool:
    """Say whether some shuffled rows' values give their ranks."""
    order = np.argsort(values, kind="stable")
    values, ranks = values[order], ranks[order]
    is_new_value = values[1:] != values[:-1]
    changes = ranks[1:] != ranks[:-1]
    shares = np.bincount(ranks) / len(ranks)
    chance = 1 - np.square(shares).sum()  # that two rows have different labels
    classes = np.count_nonzero(shares)

    if (
        not is_ordered or is_new_value.sum() < MIN_PER_CLASS * classes
    ):  # only equal values are neighbours
        within = changes[~is_new_value]
        covers_most_rows = 2 * len(within) >= len(changes)
        return covers_most_rows and are_few(within.sum(), chance * len(within))
    boundaries = classes - 1  # even a perfect column changes label this often
    between = changes[is_new_value]
    is_trend = between.sum() - boundaries <= MAX_VALUE_CHANGES * (
        chance * len(between) - boundaries
    )
    expected = chance * len(changes) - boundaries
    return bool(is_trend) and are_few(changes.sum() - boundaries, expected)


def are_few(changes: float, expected: float) -> bool:
    """Compare the changes of label with those that chance would give."""
    return bool(expected >= MIN_EXPECTED and changes <= MAX_CHANGES * expected)
