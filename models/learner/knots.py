"""Choose where a numeric column's ramps begin and end."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

type Ramp = tuple[int, float, float]  # the column, where the ramp starts, and its width
BINS = 256  # places at which the tree may cut a column
MIN_LEAF = 3  # rows on either side of a cut
INDEPENDENT_CUTS = 20  # neighbouring cuts are correlated, so a column counts as this many tests
MARGIN = 1.5  # a cut must explain this many times what the luckiest cut of pure noise would


def quantile_ramps(numbers: np.ndarray, columns: Sequence[int], count: int) -> list[Ramp]:
    """Cut some columns of (rows, columns) into about `count` ramps, with as many rows in each."""
    levels = np.linspace(0, 1, count + 1)

    def quantiles(ordered: np.ndarray) -> np.ndarray:
        return np.unique(ordered[np.rint(levels * (len(ordered) - 1)).astype(int)])

    ramps = []
    for position in columns:
        column = numbers[:, position]
        values = np.sort(column[~np.isnan(column)])
        distinct = np.unique(values)
        if len(distinct) <= 2:  # one ramp would only repeat the plain value
            continue
        knots = quantiles(values)
        if len(knots) <= count / 2:  # one value, such as 999 for "never", fills most of the rows
            knots = np.union1d(knots, quantiles(distinct))
        if len(knots) > 2:
            ramps += [(position, low, high - low) for low, high in pairwise(knots.tolist())]
    return ramps


def binned(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each column's sorted values, its bins' upper edges, and each row's bin."""
    values = np.nan_to_num(numbers.T)  # (columns, rows)
    ordered = np.sort(values)
    edges = ordered[:, np.linspace(0, len(numbers) - 1, min(BINS, len(numbers))).astype(int)]
    bins = np.array([np.searchsorted(*pair) for pair in zip(edges, values, strict=True)])
    return ordered, edges, bins


def chance_gain(columns: int) -> float:
    """Return what the luckiest cut of pure noise would explain: the largest of many chi-squares."""
    return 2 * np.log(INDEPENDENT_CUTS * columns)


def informative_columns(numbers: np.ndarray, ranks: np.ndarray, most: int) -> list[int]:
    """Return all the columns or, if there are over `most`, those with the best single cuts."""
    columns = numbers.shape[1]
    if columns <= most:
        return list(range(columns))
    _, edges, bins = binned(numbers)
    gains = split_gains(bins, np.zeros(len(ranks), int), ranks, edges.shape[1])
    best_gains = gains.reshape(columns, -1).max(axis=1)
    best = np.argsort(-best_gains, kind="stable")[:most]
    return sorted(best[best_gains[best] > chance_gain(columns)].tolist())


def tree_steps(
    numbers: np.ndarray, ranks: np.ndarray, depth: int, cluster_size: float
) -> list[Ramp]:
    """Return a steep ramp at each cut of a regression tree on the ranks."""
    if not numbers.shape[1]:
        return []
    ordered, edges, bins = binned(numbers)
    cuts = grow_tree(bins, ranks, depth, min_gain=cluster_size * MARGIN * chance_gain(len(bins)))

    steps = []
    for position, low in sorted({(column, float(edges[column, edge])) for column, edge in cuts}):
        column = ordered[position]
        high = float(column[np.searchsorted(column, low, "right")])
        if (low, high) != (column[0], column[-1]):  # a yes/no column is a step already
            steps.append((position, low, high - low))
    return steps


def grow_tree(bins: np.ndarray, ranks: np.ndarray, depth: int, min_gain: float) -> set[tuple]:
    """Split every node that gains enough, level by level. Return each cut's column and bin."""
    width = int(bins.max()) + 1
    nodes = np.zeros(len(ranks), int)  # of each row that is still being split
    cuts: set[tuple] = set()
    for _ in range(depth):
        gains = split_gains(bins, nodes, ranks, width)
        columns, edges = np.divmod(gains.argmax(axis=1), width)
        is_worthwhile = gains.max(axis=1) > min_gain
        if not is_worthwhile.any():
            break
        cuts |= set(
            zip(columns[is_worthwhile].tolist(), edges[is_worthwhile].tolist(), strict=True)
        )
        goes_right = bins[columns[nodes], np.arange(len(nodes))] > edges[nodes]
        children = 2 * nodes + goes_right
        is_growing = is_worthwhile[nodes]
        nodes = np.unique(children[is_growing], return_inverse=True)[1]
        bins = bins[:, is_growing]
        ranks = ranks[is_growing]
    return cuts


def split_gains(bins: np.ndarray, nodes: np.ndarray, ranks: np.ndarray, width: int) -> np.ndarray:
    """Return what each cut explains, in units of its node's variance: (nodes, columns * width)."""
    sizes = np.bincount(nodes)
    residuals = ranks - (np.bincount(nodes, ranks) / sizes)[nodes]
    variances = np.bincount(nodes, residuals**2) / sizes

    columns = len(bins)
    shape = (len(sizes), columns, width)
    cells = ((nodes * columns + np.arange(columns)[:, None]) * width + bins).ravel()
    left = np.bincount(cells, None, np.prod(shape)).reshape(shape).cumsum(axis=2)
    sums = np.bincount(cells, np.tile(residuals, columns), np.prod(shape)).reshape(shape)
    right = sizes[:, None, None] - left
    gains = sums.cumsum(axis=2) ** 2 * (left + right) / (left * right).clip(1)
    gains *= np.minimum(left, right) >= MIN_LEAF
    return gains.reshape(len(sizes), -1) / np.where(variances > 0, variances, np.inf)[:, None]
