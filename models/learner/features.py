"""Expand packed columns into the network's inputs, with no scaling from the user.

A number gives its standardised value, softly clipped so that no outlier dominates, and a few
ramps. Each ramp climbs from 0 to 1 between two knots, which lets the network react sharply to one
stretch of the column, as a tree does. This is the piecewise-linear encoding of Gorishniy, Rubachev
and Babenko, "On Embeddings for Numerical Features in Tabular Deep Learning" (2022).

    ramp 1  __/‾‾‾‾‾‾‾‾‾‾‾‾
    ramp 2  ____/‾‾‾‾‾‾‾‾‾‾
    ramp 3  ______/‾‾‾‾‾‾‾‾

A column of words gives one on/off feature per category. A blank, or a category that training never
met, takes the training rows' average of each feature; if training had blanks, a flag marks them.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from ..table.groups import count_groups
from ..table.rows import Rows
from ..table.types.base import Columns
from .knots import informative_columns, quantile_ramps, tree_steps
from .packing import MIN_SAMPLE, Packing, learn_packing, sample_for

MAX_RAMPED = 100  # columns. In a wider table the others keep their plain values, for speed
SOFT_LIMIT = 3  # standard deviations, which a clipped value approaches
ON = 2  # a one-hot's value, so that it varies about as much as a standardised number


@dataclass
class Features:
    """Values, ramps, one-hots and flags, in that order. Expanding is done batch by batch."""

    packing: Packing
    # One row per feature: the packed column that it reads, then its own numbers.
    ramps: Tensor  # column, start, width
    one_hots: Tensor  # column, category
    flags: Tensor  # column
    means: Tensor  # (features,)

    def __len__(self) -> int:
        return len(self.means)

    @property
    def ramp_features(self) -> slice:
        """Where the ramps are among the features."""
        values = len(self.packing.scaling)
        return slice(values, values + len(self.ramps))

    @property
    def sources(self) -> Tensor:
        """The packed column that each feature reads."""
        values = torch.arange(len(self.packing.scaling))
        return torch.cat([values, self.ramps[:, 0].long(), self.one_hots[:, 0], self.flags])

    def expand(self, packed: Tensor) -> Tensor:
        """Return (rows, features), centred, so that filling a blank with 0 gives the average."""
        inputs = self.uncentred(packed).sub_(self.means)
        return inputs.nan_to_num_(0.0)

    def uncentred(self, packed: Tensor) -> Tensor:
        """Return (rows, features), with NaN for a blank."""
        columns = packed.T.contiguous()  # for speed: a column is now one piece of memory
        values = columns[: len(self.packing.scaling)]
        ramp_columns, starts, widths = self.ramps.split(1, dim=1)
        one_hot_columns, categories = self.one_hots.split(1, dim=1)
        features = [
            softly_clipped(values),
            ramp(columns.index_select(0, ramp_columns[:, 0].long()), starts, widths),
            one_hot(columns.index_select(0, one_hot_columns[:, 0]), categories),
            columns.index_select(0, self.flags).isnan().float(),
        ]
        return torch.cat(features).T


def softly_clipped(values: Tensor) -> Tensor:
    """Leave small values nearly as they are, and bend large ones towards the limit."""
    return values / (1 + (values / SOFT_LIMIT) ** 2).sqrt()


def ramp(values: Tensor, starts: Tensor, widths: Tensor) -> Tensor:
    """Climb from 0 at the start to 1 a width later. This overwrites `values`, for speed."""
    values -= starts
    values /= widths
    return values.clamp_(0, 1)


def one_hot(codes: Tensor, categories: Tensor) -> Tensor:
    """Return ON where the code is the category, and else 0. Unlike ==, this keeps NaN."""
    codes -= categories
    differs = codes.abs_().clamp_(max=1)
    return torch.rsub(differs, ON, alpha=ON)  # ON - ON * differs


def learn_features(columns: Columns, rows: Rows, ramps: int, depth: int) -> tuple[Features, Tensor]:
    """Learn the handling of each column from the training rows, and return them packed."""
    packing, packed, one_hots = learn_packing(columns, rows)
    sample = sample_for(rows, len(packing.scaling))
    numbers = packed.numpy()[sample, : len(packing.scaling)]
    knots = quantile_ramps(
        numbers, informative_columns(numbers, rows.ranks[sample], MAX_RAMPED), ramps
    )
    if depth:  # count each cluster as one observation
        cluster_size = len(sample) / count_groups(rows.clusters[sample])
        knots += tree_steps(numbers, rows.ranks[sample], depth, cluster_size)
    uncentred = Features(
        packing,
        ramps=torch.tensor(list(dict.fromkeys(knots)), dtype=torch.float32).reshape(-1, 3),
        one_hots=torch.tensor(one_hots, dtype=torch.long).reshape(-1, 2),
        flags=torch.from_numpy(np.flatnonzero(np.isnan(packed.numpy()).any(axis=0))),
        means=torch.empty(0),
    )
    return centred(uncentred, packed, rows), packed


def centred(features: Features, packed: Tensor, rows: Rows) -> Features:
    """Return the features with their means over the training rows."""
    some = features.uncentred(packed[rows.sample(MIN_SAMPLE)])
    return replace(features, means=some.nanmean(dim=0).nan_to_num())
