"""Find columns that may stand for repeated people, shops or the like, whatever they are called.

The sign is that rows with the same value have alike labels, and that nearby values do not. Only
the user knows what a column stands for, so a suspect becomes a doubt and changes no split.
"""

import math
from typing import NamedTuple

import numpy as np

from ..table.dataset import Dataset
from ..table.ids import ID_NAME
from ..table.types.base import Column

SAMPLE_ROWS = 100_000  # of a longer table; they still hold thousands of each kind of pair
MIN_STRENGTH = 0.05  # of the ranks' variance. Knowing less of it could not flatter by much
# An ordinary category has few values, and often matters. So 5 values must explain 90% of the
# variance to be suspect, 10 values 45%, and 90 values only MIN_STRENGTH.
STRENGTH_TIMES_GROUPS = 4.5
STANDARD_ERRORS = 4  # beyond chance, even among a thousand columns
MIN_ROUGHNESS = 0.3  # neighbouring IDs' means differ as much as any two (1); a trend's hardly (0)
MIN_PER_CLASS = 2  # different values. With fewer, a column may be the label under other names
# Fewer values than this are an ordinary category, if the commonest has over twice its share.
MANY_VALUES = 30
MAX_UNEVEN = 2
MIN_CODE = 1000  # from here up, whole numbers may be codes that start anywhere, as postcodes do
MIN_DENSITY = 0.5  # of the numbers from 1 up are in use, if people were numbered in turn


def find_suspects(dataset: Dataset) -> list[str]:
    """Return the suspects that the dataset's own groups do not already hold, strongest first."""
    random = np.random.default_rng(0)
    sample = np.arange(len(dataset))
    if len(dataset) > SAMPLE_ROWS:
        sample = random.choice(len(dataset), SAMPLE_ROWS, replace=False)
    ranks = dataset.labels.ranks[sample]
    clusters = dataset.clusters[sample]

    suspects = []
    for name in (*dataset.columns, *dataset.others):
        values, is_ordered = candidate_values(dataset, name)
        values = values[sample]
        if not could_name_people(dataset, name, values, is_ordered):
            continue
        found = summarise_groups(values, ranks, clusters)
        if found is None or not found.stand_out(is_ordered):
            continue
        # Sampling breaks up groups, and so hides how many rows are in one.
        strength = found.explained * min(1, found.row_share * len(dataset) / len(sample))
        groups = len(found.means)
        needed = 0 if ID_NAME.fullmatch(name) else STRENGTH_TIMES_GROUPS / groups
        if strength >= max(MIN_STRENGTH, needed):
            suspects.append((strength, groups, name))
    return [name for *_, name in sorted(suspects, reverse=True)]


def could_name_people(dataset: Dataset, name: str, values: np.ndarray, is_ordered: bool) -> bool:
    """Say whether a column that is not yet a group has repeated values, of a kind that IDs have."""
    may_be_id = name in dataset.others or dataset.columns[name].type.may_be_id
    known = values[~np.isnan(values)]
    if name in dataset.groups or not may_be_id or (known % 1).any():
        return False
    distinct, sizes = np.unique(known, return_counts=True)
    if len(distinct) == len(known):
        return False
    if ID_NAME.fullmatch(name):
        return True
    if len(distinct) < MIN_PER_CLASS * len(dataset.labels.classes):
        return False
    if len(distinct) < MANY_VALUES and sizes.max() > MAX_UNEVEN * sizes.mean():
        return False
    return not is_ordered or are_id_numbers(distinct)


def are_id_numbers(numbers: np.ndarray) -> bool:
    """Say whether sorted whole numbers were given out in turn, or are codes of one length."""
    lowest, highest = int(numbers[0]), int(numbers[-1])
    is_numbered = lowest in (0, 1) and len(numbers) >= MIN_DENSITY * highest
    return is_numbered or (lowest >= MIN_CODE and len(str(lowest)) == len(str(highest)))


def candidate_values(dataset: Dataset, name: str) -> tuple[np.ndarray, bool]:
    """As `values_of`, for a predictor or for a column that the model does not use."""
    if name in dataset.others:
        return dataset.others[name], True
    return values_of(dataset.columns[name])


def values_of(column: Column) -> tuple[np.ndarray, bool]:
    """Return a number for each row's value, NaN for a blank, and whether they have an order."""
    values = column.type.ordered_values(column)
    if values is not None:
        return values, True
    codes = column.parts.get("codes", np.full(len(column), -1))
    return np.where(codes < 0, np.nan, codes), False


class GroupMeans(NamedTuple):
    """The mean rank of each value that several rows have."""

    means: np.ndarray  # in the values' order
    noise: float  # the variance that the means would have by chance
    freedom: int  # with which the noise was estimated
    explained: float  # the share of the ranks' variance that lies between the groups
    row_share: float  # of the rows that are in these groups

    def stand_out(self, is_ordered: bool) -> bool:
        """Say whether the means differ by more than chance, and than a smooth trend, would give."""
        between_any = self.means.var(ddof=1)
        between_neighbours = between_any
        if is_ordered:
            between_neighbours = np.square(np.diff(self.means)).mean() / 2
        # That of a ratio of two variances, as in an F test.
        standard_error = math.sqrt(2 / (len(self.means) - 1) + 2 / self.freedom)
        is_beyond_chance = between_neighbours > self.noise * (1 + STANDARD_ERRORS * standard_error)
        is_rough = between_neighbours - self.noise >= MIN_ROUGHNESS * (between_any - self.noise)
        return bool(is_beyond_chance and is_rough)


def summarise_groups(
    values: np.ndarray, ranks: np.ndarray, clusters: np.ndarray
) -> GroupMeans | None:
    """Group the rows by value. Rows of one cluster stay together anyway, so they count once."""
    known = np.flatnonzero(~np.isnan(values))
    groups = np.unique(values[known], return_inverse=True)[1]
    pairs = groups * (clusters.max() + 1) + clusters[known]
    once = np.unique(pairs, return_index=True)[1]
    groups = groups[once]
    own_ranks = ranks[known[once]]

    sizes = np.bincount(groups)
    is_repeated = sizes > 1
    if is_repeated.sum() < 2 or not own_ranks.var():
        return None
    means = np.bincount(groups, own_ranks) / sizes
    squares = np.bincount(groups, (own_ranks - means[groups]) ** 2)[is_repeated]
    sizes = sizes[is_repeated]
    freedom = int((sizes - 1).sum())
    return GroupMeans(
        means=means[is_repeated],
        noise=float(np.mean(squares / (sizes - 1) / sizes)),
        freedom=freedom,
        explained=float(1 - squares.sum() / freedom / own_ranks.var(ddof=1)),
        row_share=float(sizes.sum() / len(once) * len(known) / len(values)),
    )
