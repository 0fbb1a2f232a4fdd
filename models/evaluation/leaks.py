"""Find columns that alone give the label: a copy of it, its source, or an ID sorted by it.

Sort the rows by such a column, and neighbours almost always have the same label.
"""

import numpy as np

from ..table.dataset import Dataset
from .suspects import MIN_PER_CLASS, candidate_values, find_suspects, values_of

SAMPLE_ROWS = 5000  # of a longer table; they measure a share to about a point
MAX_CHANGES = 0.2  # of the changes of label that chance gives; a copy with 5% of typos has 0.13
MAX_VALUE_CHANGES = 0.5  # the same, from value to value. Random IDs have 1, and any trend far less
MIN_EXPECTED = 15  # changes by chance. With fewer, their absence could be luck
MIN_FILLED = 0.5  # of the rows must have a value, for the blank rows to be set aside


def columns_that_give_the_label(dataset: Dataset) -> list[str]:
    """Return their names.

    If each person has one label, any measurement that marks out the person seems to give it. So
    a column must also pass among different values of the likeliest column of people.
    """
    names = [name for name in dataset.columns if gives_label(dataset, name, dataset.clusters)]
    suspects = find_suspects(dataset) if names else []
    if not suspects:
        return names
    people, _ = candidate_values(dataset, suspects[0])
    return [name for name in names if name == suspects[0] or gives_label(dataset, name, people)]


def gives_label(dataset: Dataset, name: str, groups: np.ndarray) -> bool:
    """Sort a sample by one column, and compare the neighbours that are in different groups."""
    rows = np.random.default_rng(0).choice(len(dataset), min(len(dataset), SAMPLE_ROWS), False)
    values, is_ordered = values_of(dataset.columns[name].take(rows))
    is_filled = ~np.isnan(values)
    values = np.where(is_filled, values, np.inf)
    order = np.argsort(values, kind="stable")
    if is_filled.mean() >= MIN_FILLED:
        order = order[: is_filled.sum()]
    values, ranks, groups = values[order], dataset.labels.ranks[rows[order]], groups[rows[order]]

    is_pair = groups[1:] != groups[:-1]
    is_new_value = (values[1:] != values[:-1])[is_pair]
    changes = (ranks[1:] != ranks[:-1])[is_pair]
    shares = np.bincount(ranks) / len(ranks)
    chance = 1 - np.square(shares).sum()  # that two rows have different labels
    classes = np.count_nonzero(shares)

    is_scale = is_ordered and is_new_value.sum() >= MIN_PER_CLASS * classes
    if not is_scale:  # only equal values are neighbours
        within = changes[~is_new_value]
        covers_most_rows = 2 * len(within) >= len(changes)
        return covers_most_rows and are_few(within.sum(), chance * len(within))
    boundaries = classes - 1  # even a perfect column changes label this often
    between = changes[is_new_value]
    expected_between = chance * len(between) - boundaries
    is_trend = bool(between.sum() - boundaries <= MAX_VALUE_CHANGES * expected_between)
    return is_trend and are_few(changes.sum() - boundaries, chance * len(changes) - boundaries)


def are_few(changes: float, expected: float) -> bool:
    """Compare the changes of label with those that chance would give."""
    return bool(expected >= MIN_EXPECTED and changes <= MAX_CHANGES * expected)
