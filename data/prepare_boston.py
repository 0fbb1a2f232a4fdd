"""Turn boston.csv into the ordinal training and test files that boston_ord.py reads.

Run it:  python data/prepare_boston.py
"""

from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
# For each predictor, the smallest power of ten that brings it within [-1, 1].
DIVISORS = [100, 100, 100, 1, 1, 10, 100, 100, 100, 1000, 100, 1000, 100]
RIVER_COLUMN = 3
PRICE_BOUNDARIES = [10, 20, 30, 40]  # thousands of dollars
TRAIN_ROWS = 400


def prepare(folder: Path) -> None:
    """Write both files into the folder: 13 scaled predictors, then the price class."""
    towns = np.loadtxt(HERE / "boston.csv", delimiter=",", skiprows=1)
    predictors = towns[:, :-1] / DIVISORS
    predictors[:, RIVER_COLUMN] = 2 * predictors[:, RIVER_COLUMN] - 1  # 0/1 becomes -1/+1
    # A price on a boundary takes the lower class: only that gives the post's class counts.
    classes = np.digitize(towns[:, -1], PRICE_BOUNDARIES, right=True)

    # RandomState, because numpy promises that its stream never changes.
    rows = np.random.RandomState(1).permutation(np.column_stack([predictors, classes]))
    np.savetxt(folder / "boston_train_ord.txt", rows[:TRAIN_ROWS], fmt="%.7g", delimiter="\t")
    np.savetxt(folder / "boston_test_ord.txt", rows[TRAIN_ROWS:], fmt="%.7g", delimiter="\t")


if __name__ == "__main__":
    prepare(HERE)
