"""Turn typed columns into the network's inputs, with no scaling from the user.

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

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ..columns.cells import count_codes
from ..columns.kinds import Columns
from ..columns.words import heading
from .knots import quantile_ramps, tree_steps
from .rows import Rows
from .summaries import cycle_numbers, find_cycles, summarise

MAX_ONE_HOTS = 40  # a column with more categories is summarised, and only its commonest get one
COMMONEST = 16
MAX_FEATURES = 10_000  # numbers and categories together
MAX_RAMPS = 3000  # shared out among the columns, so that wide tables stay quick
SAMPLE_CELLS = 1_000_000  # scales and knots are judged on about this many


def centre_and_spread(column: np.ndarray) -> tuple[float, float]:
    """Return the median, and a standard deviation that the outer 5% cannot inflate."""
    values = np.sort(column[~np.isnan(column)]).astype(float)
    if not len(values) or values[0] == values[-1]:
        return 0.0, np.inf  # a constant says nothing: this turns any later value into 0
    low, median, high = values[[round(level * (len(values) - 1)) for level in (0.05, 0.5, 0.95)]]
    kept = values.clip(low, high) if low < high else values
    span = kept[-1] - kept[0]
    if np.count_nonzero(np.diff(values)) == 1:  # yes/no: a rare answer must not be a huge input
        return median, span / 2
    return median, ((kept - median) / span).std() * span


@dataclass
class Features:
    """What was learned about the columns. `pack` is done once per table, `expand` per batch."""

    numeric: list[str]  # the columns that have numbers
    coded: list[str]  # the columns that have words
    cycles: dict[str, list[str]]  # for each column of dates
    summaries: dict[str, np.ndarray]  # for each column of many categories
    scaling: np.ndarray = field(init=False)  # (numbers, 2): centre and spread
    # One row per feature: the packed column that it reads, then its own numbers.
    ramps: Tensor = field(init=False)  # column, start, width
    one_hots: Tensor = field(init=False)  # column, category
    flags: Tensor = field(init=False)  # column
    means: Tensor = field(init=False)  # (features,)

    @classmethod
    def fit(cls, columns: Columns, rows: Rows, ramps: int, depth: int) -> tuple[Self, Tensor]:
        """Learn the handling of each column from the training rows, and return them packed."""
        # By name, so that moving a column changes nothing; shortest first, so that 2 precedes 10.
        names = sorted(columns, key=lambda name: (len(heading(name)), heading(name), name))
        self = cls([], [], {}, {})
        one_hots, out_of_fold = [], {}
        for name in names:
            kind, numbers, codes = columns[name].kind, columns[name].numbers, columns[name].codes
            if numbers is not None:
                self.numeric.append(name)
                if kind.type == "date":
                    self.cycles[name] = find_cycles(numbers)
            if codes is not None:
                counts = count_codes(codes)
                chosen = np.flatnonzero(counts)
                if len(chosen) > MAX_ONE_HOTS:
                    chosen = np.argsort(-counts, kind="stable")[:COMMONEST]
                    self.summaries[name], out_of_fold[name] = summarise(
                        codes, len(kind.words), rows.ranks, rows.weights, rows.groups
                    )
                one_hots += [(len(self.coded), code) for code in chosen.tolist()]
                self.coded.append(name)
        parts = self._numbers(columns, out_of_fold)
        if (count := len(parts) + len(one_hots)) > MAX_FEATURES:
            raise ValueError(f"{count:,} numbers and categories; the limit is {MAX_FEATURES:,}")

        sample = rows.sample(max(2000, SAMPLE_CELLS // max(len(parts), 20)))
        self.scaling = np.reshape([centre_and_spread(part[sample]) for part in parts], (-1, 2))
        for i in np.flatnonzero(np.isinf(self.scaling[:, 1])):  # the sample may miss a rare value
            self.scaling[i] = centre_and_spread(parts[i])
        packed = self._packed(parts, columns)
        standard = packed.numpy()[sample, : len(parts)]
        knots = quantile_ramps(standard, min(ramps, MAX_RAMPS // len(columns)))
        if depth:  # rows of one group are no better evidence than one row
            caution = len(sample) / len(np.unique(rows.groups[sample]))
            knots += tree_steps(standard, rows.ranks[sample], depth, caution)
        self.ramps = torch.tensor(list(dict.fromkeys(knots)), dtype=torch.float32).reshape(-1, 3)
        self.one_hots = torch.tensor(one_hots, dtype=torch.long).reshape(-1, 2)
        self.one_hots[:, 0] += len(parts)
        self.flags = torch.from_numpy(np.flatnonzero(np.isnan(packed.numpy()).any(axis=0)))
        self.means = self._uncentred(packed[sample[:2000]]).nanmean(dim=0).nan_to_num()
        return self, packed

    def pack(self, columns: Columns) -> Tensor:
        """Return (rows, columns): first the standardised numbers, then the category codes."""
        return self._packed(self._numbers(columns, {}), columns)

    def expand(self, packed: Tensor) -> Tensor:
        """Return (rows, features), centred, so that filling a blank with 0 gives the average."""
        return self._uncentred(packed).sub_(self.means).nan_to_num_(0.0)

    def _numbers(self, columns: Columns, out_of_fold: dict[str, np.ndarray]) -> list[np.ndarray]:
        parts: list[np.ndarray] = []
        for name in self.numeric:
            numbers = np.asarray(columns[name].numbers)
            parts.extend([numbers] if numbers.ndim == 1 else numbers.T)
            for cycle in self.cycles.get(name, ()):
                parts += cycle_numbers(numbers, cycle)
        for name, table in self.summaries.items():
            parts.extend(out_of_fold[name] if out_of_fold else table[:, columns[name].codes])
        return parts

    def _packed(self, parts: list[np.ndarray], columns: Columns) -> Tensor:
        codes = [np.asarray(columns[name].codes) for name in self.coded]
        # Among numbers, having no word is the usual thing and not a blank.
        blank = np.array([-1 if name in self.numeric else np.nan for name in self.coded])
        packed = np.empty((len((parts + codes)[0]), len(parts + codes)), np.float32)
        size = SAMPLE_CELLS // 10 // packed.shape[1] + 100
        for start in range(0, len(packed), size):
            block = np.array([part[start : start + size] for part in parts + codes], float).T
            numbers, words = np.hsplit(block, [len(parts)])
            # Centred in float64, or a column of timestamps would lose its differences.
            numbers[:] = ((numbers - self.scaling[:, 0]) / self.scaling[:, 1]).clip(-1e12, 1e12)
            words[:] = np.where(words < 0, blank, words)
            packed[start : start + size] = block
        return torch.from_numpy(packed)

    def _uncentred(self, packed: Tensor) -> Tensor:
        columns = packed.T.contiguous()  # for speed: a column is now one piece of memory
        values = columns[: len(self.scaling)]
        ramps = columns.index_select(0, self.ramps[:, 0].long())
        one_hots = columns.index_select(0, self.one_hots[:, 0])
        features = [
            values / (1 + (values / 3) ** 2).sqrt(),  # bends towards -3 and 3
            ramps.sub_(self.ramps[:, 1:2]).div_(self.ramps[:, 2:]).clamp_(0, 1),
            one_hots.sub_(self.one_hots[:, 1:]).abs_().clamp_(max=1).mul_(-2).add_(2),  # keeps NaN
            columns.index_select(0, self.flags).isnan().float(),
        ]
        return torch.cat(features).T
