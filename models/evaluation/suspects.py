"""Find columns that may stand for repeated people, shops or the like, whatever they are called.

The sign is that rows with the same value have alike labels, and that nearby values do not. It only
makes a column worth a second cross-validation, so a wrong suspicion costs nothing but time.
"""

import math
from typing import NamedTuple

import numpy as np

from ..table.dataset import Dataset
from ..table.groups import count_groups, own_groups
from ..table.ids import ID_NAME
from ..table.types.base import Column

SAMPLE_ROWS = 100_000  # of a longer table; they still hold thousands of each kind of pair
MIN_STRENGTH = 0.05  # of the ranks' variance. Knowing less of it could not flatter by much
# An ordinary category has few values, and often matters. So 5 values must explain 90% of the
# variance to be suspect, 10 values 45%, and 90 values only MIN_STRENGTH.
STRENGTH_TIMES_GROUPS = 4.5
STANDARD_ERRORS = 4  # beyond chance, even among a thousand columns
MIN_ROUGHNESS = 0.3  # neighbouring IDs' means differ as much as any two (1); a trend's hardly (0)
MIN_FRACTION_STRENGTH = 0.5  # fractions are seldom IDs, and often scores that happen to repeat
FRACTION_DISCOUNT = 0.9  # prefer an ID to a measurement that groups the rows equally well


class Suspect(NamedTuple):
    """A column that may stand for something repeated."""

    strength: float
    name: str
    grouping: np.ndarray


def find_suspects(dataset: Dataset) -> list[Suspect]:
    """Return the suspects that the dataset's own groups do not already hold, strongest first."""
    random = np.random.default_rng(0)
    sample = np.arange(len(dataset))
    if len(dataset) > SAMPLE_ROWS:
        sample = random.choice(len(dataset), SAMPLE_ROWS, replace=False)
    ranks = dataset.labels.ranks[sample]
    clusters = dataset.clusters[sample]

    candidates = {name: values_of(column) for name, column in dataset.columns.items()}
    for name, grouping in dataset.others.items():
        candidates[name] = (grouping.astype(float), False)
    suspects = []
    for name, (values, is_ordered) in candidates.items():
        if name in dataset.groups:
            continue
        found = summarise_groups(values[sample], ranks, clusters)
        if found is None or not found.stand_out(is_ordered):
            continue
        # Sampling breaks up groups, and so hides how many rows are in one.
        strength = found.explained * min(1, found.row_share * len(dataset) / len(sample))
        is_fraction = np.nanmax(values % 1) > 0
        if strength >= strength_needed(name, len(found.means), is_fraction):
            discount = FRACTION_DISCOUNT if is_fraction else 1
            suspects.append(Suspect(discount * strength, name, grouping_of(values)))
    suspects.sort(
        key=lambda suspect: (suspect.strength, count_groups(suspect.grouping)), reverse=True
    )
    return suspects


def strength_needed(name: str, groups: int, is_fraction: bool) -> float:
    """Return the share of the ranks' variance that a column must explain to be suspect."""
    if ID_NAME.fullmatch(name):
        return MIN_STRENGTH
    least = MIN_FRACTION_STRENGTH if is_fraction else MIN_STRENGTH
    return max(least, STRENGTH_TIMES_GROUPS / groups)


def values_of(column: Column) -> tuple[np.ndarray, bool]:
    """Return a number for each row's value, NaN for a blank, and whether they have an order."""
    values = column.type.ordered_values(column)
    if values is not None:
        return values, True
    codes = column.parts.get("codes", np.full(len(column), -1))
    return np.where(codes < 0, np.nan, codes), False


def grouping_of(values: np.ndarray) -> np.ndarray:
    """Group the rows by value."""
    codes = np.unique(values, return_inverse=True)[1]
    return own_groups(np.where(np.isnan(values), -1, codes))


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
