"""Choose where a numeric column's ramps begin and end."""

from itertools import pairwise

import numpy as np

Ramp = tuple[int, float, float]  # the column, where the ramp starts, and its width
BINS = 256


def quantile_ramps(numbers: np.ndarray, count: int) -> list[Ramp]:
    """Cut each column of (rows, columns) into about `count` ramps, with as many rows in each."""
    ramps, levels = [], np.linspace(0, 1, count + 1)

    def quantiles(ordered: np.ndarray) -> np.ndarray:
        return np.unique(ordered[np.rint(levels * (len(ordered) - 1)).astype(int)])

    for position, column in enumerate(numbers.T):
        values = np.sort(column[~np.isnan(column)])
        if len(distinct := np.unique(values)) < 3:  # one ramp would only repeat the plain value
            continue
        knots = quantiles(values)
        if len(knots) <= count / 2:  # one value, such as 999 for "never", fills most of the rows
            knots = np.union1d(knots, quantiles(distinct))
        if len(knots) > 2:
            ramps += [(position, low, high - low) for low, high in pairwise(knots.tolist())]
    return ramps


def tree_steps(numbers: np.ndarray, ranks: np.ndarray, depth: int, caution: float) -> list[Ramp]:
    """Grow a small regression tree on the ranks, and return a steep ramp at each of its cuts.

    A cut must explain 1.5 x `caution` times what the luckiest cut of pure noise would.
    """
    values = np.nan_to_num(numbers.T)  # (columns, rows)
    ordered = np.sort(values)
    edges = ordered[:, np.linspace(0, len(ranks) - 1, min(BINS, len(ranks))).astype(int)]
    bins = np.array([np.searchsorted(*pair) for pair in zip(edges, values, strict=True)])
    nodes, cuts = np.zeros(len(ranks), int), set()
    for _ in range(depth if len(values) else 0):
        gains = split_gains(bins, nodes, ranks, edges.shape[1])
        column, edge = np.divmod(gains.argmax(axis=1), edges.shape[1])
        worthwhile = gains.max(axis=1) > caution * 3 * np.log(20 * len(values))
        if not worthwhile.any():
            break
        cuts |= set(zip(column[worthwhile].tolist(), edge[worthwhile].tolist(), strict=True))
        children = 2 * nodes + (bins[column[nodes], np.arange(len(nodes))] > edge[nodes])
        growing = worthwhile[nodes]
        nodes = np.unique(children[growing], return_inverse=True)[1]
        bins, ranks = bins[:, growing], ranks[growing]

    steps = []
    for position, low in sorted({(c, float(edges[c, e])) for c, e in cuts}):
        high = float(ordered[position, np.searchsorted(ordered[position], low, "right")])
        if (low, high) != (ordered[position, 0], ordered[position, -1]):  # yes/no is a step already
            steps.append((position, low, high - low))
    return steps


def split_gains(bins: np.ndarray, nodes: np.ndarray, ranks: np.ndarray, width: int) -> np.ndarray:
    """Return what each cut explains, in units of its node's variance: (nodes, columns * width)."""
    rows = np.bincount(nodes)
    residuals = ranks - (np.bincount(nodes, ranks) / rows)[nodes]
    variances = np.bincount(nodes, residuals**2) / rows
    shape = (len(rows), len(bins), width)
    cells = ((nodes * len(bins) + np.arange(len(bins))[:, None]) * width + bins).ravel()
    left, sums = (
        np.bincount(cells, weights, np.prod(shape)).reshape(shape).cumsum(axis=2)
        for weights in (None, np.tile(residuals, len(bins)))
    )
    right = rows[:, None, None] - left
    gains = sums**2 * (left + right) / (left * right).clip(1) * (np.minimum(left, right) >= 3)
    return gains.reshape(len(rows), -1) / variances.clip(1e-9)[:, None]
