"""How large a measured difference could be by chance."""

import functools
import math

import numpy as np

RISK = 0.05  # of the truth lying outside a margin
GRID = 20_001  # points, which give Student's t to four digits


@functools.cache
def t_critical_value(freedom: int, risk: float) -> float:
    """Return the t that is passed, in either direction, with this chance.

    With t = sqrt(freedom) tan(angle), the angle's density is cos(angle) ** (freedom - 1).

    >>> round(t_critical_value(4, 0.05), 3)
    2.776
    """
    angles = np.linspace(math.pi / 2, 0, GRID)
    middles = (angles[:-1] + angles[1:]) / 2
    beyond = np.append(0, np.cumsum(np.cos(middles) ** (freedom - 1)))
    return math.sqrt(freedom) * math.tan(np.interp(risk, beyond / beyond[-1], angles))


def fold_margin(gains: np.ndarray, test_to_train: float) -> float:
    """Return the margin of the mean of a few folds' gains.

    Folds share training rows, so they agree more than independent trials would. The added term is
    Nadeau and Bengio's correction, from "Inference for the Generalization Error" (2003).
    """
    variance = np.var(gains, ddof=1) * (1 / len(gains) + test_to_train)
    return t_critical_value(len(gains) - 1, RISK) * math.sqrt(variance)


def mean_and_margin(
    differences: np.ndarray, weights: np.ndarray, groups: np.ndarray, risk: float = RISK
) -> tuple[float, float]:
    """Return the weighted mean of rows' differences, and its margin. A group is one trial."""
    shares = weights / weights.sum()
    mean = float(shares @ differences)
    by_group = np.bincount(np.unique(groups, return_inverse=True)[1], shares * (differences - mean))
    count = len(by_group)
    if count < 2:
        return mean, math.inf
    variance = np.square(by_group).sum() * count / (count - 1)
    return mean, t_critical_value(count - 1, risk) * math.sqrt(variance)
