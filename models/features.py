"""Turn columns of numbers and words into the network's inputs, with no scaling from the user.

A numeric column gives its standardised value, softly clipped so that no outlier dominates, and
a few ramps. Each ramp climbs from 0 to 1 between two neighbouring quantiles, which lets the
network react sharply to one stretch of the column, as a tree does:

    ramp 1  __/‾‾‾‾‾‾‾‾‾‾‾‾
    ramp 2  ____/‾‾‾‾‾‾‾‾‾‾
    ramp 3  ______/‾‾‾‾‾‾‾‾

A column of words gives one on/off feature per category. A blank, or a category that training never
met, takes the training rows' average of each feature; if training had blanks, a flag marks them.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import torch
from torch import Tensor

from .inputs import Columns, to_codes
from .table import Cell, key

MAX_CATEGORIES = 1000  # in one column
MAX_FEATURES = 10_000  # numeric columns and categories together
MAX_RAMPS = 3000  # shared out among the columns, so that wide tables stay quick


def find_categories(name: str, column: np.ndarray) -> dict[Cell, int]:
    """Number a column's categories in an order that does not depend on the rows'."""
    categories = sorted({key(cell) for cell in set(column) if cell == cell}, key=str)
    if len(categories) > MAX_CATEGORIES:
        raise ValueError(
            f"column {name!r} has {len(categories):,} categories and the limit is "
            f"{MAX_CATEGORIES:,}; drop it, or group its values"
        )
    return {category: code for code, category in enumerate(categories)}


def centre_and_spread(values: np.ndarray) -> tuple[float, float]:
    """Return the median, and a standard deviation that the outer 5% cannot inflate."""
    low, median, high = np.quantile(values, [0.05, 0.5, 0.95], method="nearest")
    kept = values.clip(low, high) if low < high else values
    span = float(np.ptp(kept))
    if len(np.unique(values)) == 2:  # yes/no: a rare answer must not become a huge input
        return float(median), span / 2
    return float(median), float(((kept - median) / span).std()) * span


@dataclass
class Features:
    """What was learned about the columns. `pack` is done once per table, `expand` per batch."""

    categories: dict[str, dict[Cell, int]]  # for each column of words
    scaling: dict[str, tuple[float, float]]  # centre and spread, for each numeric column
    # One row per feature: the packed column that it reads, then its own numbers.
    ramps: Tensor  # column, start, width
    one_hots: Tensor  # column, category
    flags: Tensor  # column
    means: Tensor  # (features,)

    @classmethod
    def fit(cls, columns: Columns, ramps_per_column: int) -> tuple[Self, Tensor]:
        """Learn the handling of each column from the training rows, and return them packed."""
        self = cls({}, {}, *torch.zeros(4, 1, dtype=torch.float32))
        for name, column in columns.items():
            if column.dtype == object:
                self.categories[name] = find_categories(name, column)
            elif len(values := column[~np.isnan(column)]) and np.ptp(values):
                self.scaling[name] = centre_and_spread(values)
            else:  # a constant says nothing: an infinite spread turns any later value into 0
                self.scaling[name] = (0.0, np.inf)
        one_hots = [
            (position, code)
            for position, codes in enumerate(self.categories.values(), len(self.scaling))
            for code in codes.values()
        ]
        if (count := len(self.scaling) + len(one_hots)) > MAX_FEATURES:
            raise ValueError(f"{count:,} numbers and categories; the limit is {MAX_FEATURES:,}")

        packed, ramps = self.pack(columns), []
        levels = np.linspace(0, 1, min(ramps_per_column, MAX_RAMPS // len(columns)) + 1)
        for position, column in enumerate(packed.numpy().T[: len(self.scaling)]):
            if len(values := np.sort(column[~np.isnan(column)])):
                knots = np.unique(values[np.rint(levels * (len(values) - 1)).astype(int)])
                if len(knots) > 2:  # one ramp alone would only repeat the plain value
                    ramps += [(position, low, high - low) for low, high in pairwise(knots)]
        self.ramps = torch.tensor(ramps, dtype=torch.float32).reshape(-1, 3)
        self.one_hots = torch.tensor(one_hots, dtype=torch.long).reshape(-1, 2)
        self.flags = packed.isnan().any(dim=0).nonzero()[:, 0]
        sample = torch.from_numpy(np.random.default_rng(0).permutation(len(packed))[:2000])
        self.means = self._uncentred(packed[sample]).nanmean(dim=0).nan_to_num()
        return self, packed

    def pack(self, columns: Columns) -> Tensor:
        """Return (rows, columns): first the standardised numbers, then the category codes."""
        rows = len(next(iter(columns.values())))
        packed = np.empty((rows, len(self.scaling) + len(self.categories)), dtype=np.float32)
        for position, (name, (centre, spread)) in enumerate(self.scaling.items()):
            # Centred in float64, or a column of timestamps would lose its differences.
            packed[:, position] = ((columns[name] - centre) / spread).clip(-1e12, 1e12)
        for position, (name, codes) in enumerate(self.categories.items(), len(self.scaling)):
            packed[:, position] = to_codes(columns[name], codes)
        return torch.from_numpy(packed)

    def expand(self, packed: Tensor) -> Tensor:
        """Return (rows, features), centred, so that filling a blank with 0 gives the average."""
        return self._uncentred(packed).sub_(self.means).nan_to_num_(0.0)

    def _uncentred(self, packed: Tensor) -> Tensor:
        columns = packed.T.contiguous()  # for speed: a column is now one piece of memory
        values = columns[: len(self.scaling)]
        ramps = columns.index_select(0, self.ramps[:, 0].long())
        one_hots = columns.index_select(0, self.one_hots[:, 0])
        features = [
            values / (1 + (values / 3) ** 2).sqrt(),  # bends towards -3 and 3
            ramps.sub_(self.ramps[:, 1:2]).div_(self.ramps[:, 2:]).clamp_(0, 1),
            2 * (1 - one_hots.sub_(self.one_hots[:, 1:]).abs_()).relu_(),  # == would lose NaN
            columns.index_select(0, self.flags).isnan(),
        ]
        return torch.cat(features).T
