"""Find the training columns in a later table, by name or by position, and read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .frames import column_names, to_rows, to_table
from .kinds import Column, Columns, Kind
from .schema import apply_kinds
from .words import match_headings

MANY = 0.1  # the share of a column's cells above which something odd is worth a warning


def is_read(X: Any) -> bool:
    """Say whether X is columns that have been read already, as the commands pass them."""
    return isinstance(X, dict) and all(isinstance(column, Column) for column in X.values())


@dataclass
class Layout:
    """The training table's columns, in their original order."""

    kinds: dict[str, Kind]
    named: bool  # whether their names were given, or are only positions
    ordered: bool = True  # whether that order is known, which it is not for format 1

    @cached_property
    def used(self) -> list[str]:
        """The columns that the model reads."""
        return [name for name, kind in self.kinds.items() if kind.type != "unused"]

    def locate(self, X: Any, owner: str) -> dict[str, int]:
        """Return the position in X of each column that the model reads."""
        names = column_names(X)
        if names is not None and (self.named or not self.ordered):
            found = match_headings(self.used, names)
            if lacking := [name for name, at in zip(self.used, found, strict=True) if at < 0]:
                raise ValueError(f"X lacks the columns {lacking}")
            return dict(zip(self.used, found.tolist(), strict=True))
        if not self.ordered:
            raise ValueError("a format-1 model does not know its columns' order; pass a data frame")
        kept = [name for name, kind in self.kinds.items() if kind.reason != "dropped"]
        for listed in [list(self.kinds), kept, self.used][: 3 if self.named else 2]:
            if len(listed) == X.shape[1]:
                return {n: at for at, n in enumerate(listed) if self.kinds[n].type != "unused"}
        raise ValueError(
            f"X has {X.shape[1]} features, but {owner} is expecting {len(self.kinds)} features as "
            "input, one for each training column"
        )

    def read(self, X: Any, missing: Sequence[str], owner: str) -> Columns:
        """Read an array or a frame as the training one was read."""
        X = to_rows(X)
        return apply_kinds(to_table(X, self.locate(X, owner)), self.kinds, missing)


def surprises(columns: Columns, tolerated: float = MANY) -> list[str]:
    """Describe the cells that are unlike any in training, where a column has enough of them."""
    notes = [
        f"{name}: {column.strangers:,} cell(s) with a new category were treated as blank"
        for name, column in columns.items()
        if column.strangers and column.strangers > tolerated * len(column.arrays()[0])
    ]
    numeric = {n: c for n, c in columns.items() if c.kind.type == "number"}
    samples = [c.arrays()[0] for c in numeric.values()]
    if not samples:
        return notes
    values = np.array([sample[:: len(sample) // 1000 + 1] for sample in samples])
    low, high = np.array([column.kind.extent for column in numeric.values()]).T[:, :, None]
    margin = 0.2 * (high - low)
    far = ((values < low - margin) | (values > high + margin)).sum(axis=1)
    shares, names = far / (~np.isnan(values)).sum(axis=1).clip(1), list(numeric)
    return notes + [
        f"{names[i]}: {shares[i]:.0%} of the values lie far outside training's "
        f"{low[i, 0]:g} to {high[i, 0]:g}; has the unit changed?"
        for i in np.flatnonzero(shares > 2 * MANY)
    ]
