"""Split rows so that a test is fair: nothing in it was seen, in any form, in training."""

from typing import NamedTuple

import numpy as np

from ..table.dataset import Dataset
from ..table.groups import count_groups, stratified_group_folds


class Fold(NamedTuple):
    """Row numbers."""

    train: np.ndarray
    test: np.ndarray


class TooFewError(ValueError):
    """The rows cannot fill the folds."""


def make_folds(dataset: Dataset, count: int, seed: int) -> list[Fold]:
    """Split by time if there are times, and otherwise at random."""
    if count < 2:
        raise ValueError(f"folds must be at least 2, not {count}")
    if dataset.weighting == "shares":
        raise ValueError(
            "each line is a cell of a frequency table, but the weights are not whole numbers; "
            "an estimate needs counts, as it depends on how many were counted"
        )
    if dataset.times:
        return time_folds(dataset.times.values, count)
    if dataset.is_crossed:
        return crossed_folds(dataset, count, seed)

    available = count_groups(dataset.linked)
    if available < count:
        what = "rows" if available == len(dataset) else "groups of rows"
        raise TooFewError(f"{available} {what} cannot fill {count} folds; lower --folds")
    fold_of = stratified_group_folds(dataset.labels.ranks, dataset.linked, count, seed)
    return [Fold(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(count)]


def crossed_folds(dataset: Dataset, count: int, seed: int) -> list[Fold]:
    """Test new students with new lecturers, and train on the rows that share neither with them."""
    groupings = list(dataset.groups.values())
    dealt = np.array(
        [
            stratified_group_folds(dataset.labels.ranks, grouping, count, seed)
            for grouping in groupings
        ]
    )
    folds = []
    for fold in range(count):
        is_tested = (dealt == fold).all(axis=0)
        is_related = np.zeros(len(dataset), bool)
        for grouping in [*groupings, dataset.copies]:
            is_related |= np.isin(grouping, grouping[is_tested])
        if is_related.all() or not is_tested.any():
            names = " and ".join(dataset.groups)
            raise TooFewError(
                f"too few rows are new in {names} at once to fill {count} folds; lower --folds, "
                "or --drop one whose values the model will meet again"
            )
        folds.append(Fold(np.flatnonzero(~is_related), np.flatnonzero(is_tested)))
    return folds


def time_folds(times: np.ndarray, count: int) -> list[Fold]:
    """Cut time into count + 1 stretches, and test each but the first after all that came before.

    >>> time_folds(np.array([3, 1, 2, 2]), 2)
    [Fold(train=array([1]), test=array([2, 3])), Fold(train=array([1, 2, 3]), test=array([0]))]
    """
    moments, rows = np.unique(times, return_counts=True)
    if len(moments) <= count:
        raise TooFewError(f"{len(moments)} distinct times cannot fill {count} folds; lower --folds")
    starts = [0]
    for stretch in range(1, count + 1):  # a moment is never split, and no stretch is empty
        even = np.searchsorted(rows.cumsum(), len(times) * stretch / (count + 1), "right")
        latest = len(moments) - (count + 1 - stretch)
        starts.append(int(np.clip(even, starts[-1] + 1, latest)))
    stretch_of = np.searchsorted(moments[starts[1:]], times, "right")
    return [
        Fold(np.flatnonzero(stretch_of < stretch), np.flatnonzero(stretch_of == stretch))
        for stretch in range(1, count + 1)
    ]
