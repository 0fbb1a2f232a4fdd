"""From class probabilities, lowest class first, to something to act on: a class or a range."""

from typing import Any, NamedTuple

import numpy as np

COSTS = ("absolute", "accuracy", "balanced")
DIGITS = 12  # sums of probabilities that agree this far differ only by rounding


class Decision(NamedTuple):
    """What a method makes of a learner's outputs."""

    ranks: np.ndarray
    probabilities: np.ndarray | None  # (rows, k), lowest class first


def cost_matrix(cost: Any, k: int, frequencies: np.ndarray | None) -> np.ndarray:
    """Return the cost of each mistake, (true class, predicted class).

    >>> cost_matrix("absolute", 3, None).tolist()
    [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    """
    if not isinstance(cost, str):
        matrix = np.asarray(cost, dtype=float)
        if matrix.shape != (k, k) or not np.isfinite(matrix).all():
            raise ValueError(f"a cost matrix must hold {k} x {k} numbers, lowest class first")
        return matrix
    if cost not in COSTS:
        raise ValueError(f"cost must be a matrix or one of {', '.join(COSTS)}, not {cost!r}")

    misses = np.abs(np.arange(k)[:, None] - np.arange(k))
    if cost == "absolute":  # the best choice is then the median
        return misses
    is_wrong = misses.clip(max=1)
    if cost == "accuracy":  # the likeliest class
        return is_wrong
    if frequencies is None:
        raise ValueError("a format-1 model lacks the frequencies to be balanced by; train again")
    # Each class counts the same in total, so a row of a rare class counts for more.
    return is_wrong / np.where(frequencies > 0, frequencies, np.inf)[:, None]


def cheapest(probabilities: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Return the rank with the least expected cost. A tie goes to the lower one."""
    largest = np.abs(costs).max() or 1
    expected = probabilities @ (costs / largest)
    return expected.round(DIGITS).argmin(axis=1)


def median_rank(frequencies: np.ndarray) -> int:
    """Return the best constant guess: no other has a lower mean error."""
    return int(np.argmax(frequencies.cumsum().round(DIGITS) >= 0.5))


def shortest_range(probabilities: np.ndarray, coverage: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends of the shortest run of ranks that holds this much probability.

    Of several such runs, the likeliest wins.

    >>> shortest_range(np.array([[0.1, 0.2, 0.5, 0.15, 0.05]]), 0.8)
    (array([1]), array([3]))
    """
    if not 0 < coverage <= 1:
        raise ValueError(f"coverage must be above 0 and at most 1, not {coverage}")
    rows, k = probabilities.shape
    below = np.pad(probabilities.cumsum(axis=1), [(0, 0), (1, 0)])  # (rows, k+1)
    low = np.zeros(rows, int)
    high = np.full(rows, k - 1)
    waiting = np.arange(rows)
    for width in range(1, k):
        held = below[waiting, width:] - below[waiting, :-width]  # by the run that starts at each
        is_enough = held.max(axis=1).round(DIGITS) >= coverage
        done = waiting[is_enough]
        low[done] = held[is_enough].argmax(axis=1)
        high[done] = low[done] + width - 1
        waiting = waiting[~is_enough]
    return low, high
