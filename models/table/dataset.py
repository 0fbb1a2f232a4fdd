"""Labelled rows that have been read: what every fit, cross-validation and explanation takes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np

from .groups import connected_components, count_groups, find_copies, is_frequency_table, unfold
from .labels import Labels
from .schema import Schema
from .types.base import Columns, ColumnType, take

# What the weights are: the counts or the percentages of a frequency table, or a survey's weights.
type Weighting = Literal["counts", "shares", "survey"]
type Groupings = dict[str, np.ndarray]
MAX_CHAIN = 0.5  # of the rows. If groups link more than this together, folds cannot be balanced


class Times(NamedTuple):
    """When each row happened."""

    values: np.ndarray
    type: ColumnType


@dataclass
class Dataset:
    """Each array has one entry for each row. Every row has a label, and a weight above 0."""

    schema: Schema
    columns: Columns
    labels: Labels
    weights: np.ndarray
    weighting: Weighting
    groups: Groupings  # such as people, under the name of the column that tells them apart
    copies: np.ndarray  # a grouping of identical rows
    source_rows: np.ndarray  # each row's position among those that `make_dataset` was given
    others: dict[str, np.ndarray]  # each unused column that repeats, as numbers in its order
    times: Times | None = None  # if every test is to come later than its training rows

    def __len__(self) -> int:
        return len(self.weights)

    def take(self, rows: np.ndarray) -> Self:
        """Keep these rows."""
        return replace(
            self,
            columns=take(self.columns, rows),
            labels=self.labels.take(rows),
            weights=self.weights[rows],
            groups={name: grouping[rows] for name, grouping in self.groups.items()},
            copies=self.copies[rows],
            source_rows=self.source_rows[rows],
            others={name: grouping[rows] for name, grouping in self.others.items()},
            times=self.times and Times(self.times.values[rows], self.times.type),
        )

    @cached_property
    def linked(self) -> np.ndarray:
        """The rows that any chain of groups and copies links together."""
        return (
            connected_components([self.copies, *self.groups.values()])
            if self.groups
            else self.copies
        )

    @cached_property
    def is_crossed(self) -> bool:
        """Whether the groups cross, as students and lecturers do, and so link most of the rows."""
        groupings = [self.copies, *self.groups.values()]
        largest_group = max(int(np.bincount(grouping).max()) for grouping in groupings)
        largest_chain = np.bincount(self.linked).max()
        return bool(largest_chain > max(MAX_CHAIN * len(self), largest_group))

    @property
    def cluster_groups(self) -> Groupings:
        """The groups that one split can keep whole: all of them or, if they cross, the finest."""
        if not (self.groups and self.is_crossed):
            return self.groups
        finest = max(self.groups, key=lambda name: count_groups(self.groups[name]))
        return {finest: self.groups[finest]}

    @cached_property
    def clusters(self) -> np.ndarray:
        """The independent units of the data: each row, or each set of linked rows."""
        if self.groups and self.is_crossed:
            (finest,) = self.cluster_groups.values()
            return finest
        return self.linked


class Change(NamedTuple):
    """Columns that are to be dropped, or to become groups."""

    drop: tuple[str, ...] = ()
    group: tuple[str, ...] = ()


class Source(Protocol):
    """A file or a frame, which can be read again as if the user had made a change."""

    dataset: Dataset
    rows: np.ndarray  # the user's own row for each row that `make_dataset` was given

    def __len__(self) -> int:
        """Count the user's rows, with those that were skipped."""

    @property
    def weight_name(self) -> str | None:
        """What the weights are called, if there are any."""

    def changed(self, change: Change) -> Dataset:
        """Read the table again."""

    def advice(self, change: Change) -> list[str]:
        """Tell the user how to make the change, in pieces that must each stay on one line."""


def make_dataset(
    schema: Schema,
    columns: Columns,
    labels: Labels,
    weights: np.ndarray,
    groups: Groupings,
    others: dict[str, np.ndarray],
    times: Times | None = None,
) -> Dataset:
    """Put the parts together, and settle once whether rows are counts or copies."""
    arrays = [*columns[name].arrays() for name in sorted(columns)]
    weighting = "survey" if groups else find_weighting(arrays, others, labels.ranks, weights)
    rows = np.arange(len(weights))
    dataset = Dataset(
        schema, columns, labels, weights, weighting, groups, rows, rows, others, times
    )
    if weighting == "counts":
        lines, shares = unfold(weights)
        return replace(dataset.take(lines), weights=shares, copies=np.arange(len(lines)))
    return replace(dataset, copies=find_copies(arrays, labels.ranks))


def find_weighting(
    arrays: list[np.ndarray], others: dict[str, np.ndarray], ranks: np.ndarray, weights: np.ndarray
) -> Weighting:
    """Tell a frequency table from weighted rows. A dropped column may be one of its dimensions."""
    if (weights == 1).all():
        return "survey"
    is_table = is_frequency_table(arrays, ranks)
    if others and not is_table:
        is_table = is_frequency_table([*arrays, *others.values()], ranks)
    if not is_table:
        return "survey"
    return "counts" if (weights == weights.round()).all() else "shares"
