"""Check the X, y, sample_weight and groups that a Python program passes, and make a Dataset."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..cells.words import spell
from ..dataset import Change, Dataset, Groupings, make_dataset
from ..errors import callers_level
from ..groups import own_groups
from ..labels import Labels, rank_labels
from ..raw import keep_only
from ..reading import ReadTable
from ..schema import Schema, learn_schema
from ..settings import Missing, ReadSettings
from .frame import Frame, one_column, to_frame, warn_of_other_order
from .series import declared_order, distinct_values, to_array


@dataclass
class Labelled:
    """The rows that have a label and a weight, with their cells still unread."""

    frame: Frame
    labels: Labels
    weights: np.ndarray | None
    groups: Groupings
    is_kept: np.ndarray  # for each of the rows that were passed

    @property
    def weights_or_ones(self) -> np.ndarray:
        """A weight for every row."""
        return np.ones(len(self.frame)) if self.weights is None else self.weights

    def to_dataset(self, settings: ReadSettings, warns: bool = True) -> Dataset:
        """Decide the columns' types, and read them."""
        positions = self.frame.positions
        raws = self.frame.raw_columns(positions)
        settings = settings.for_columns(list(positions))
        schema, table = learn_schema(raws, settings)
        if not table.columns:  # an estimator in a search must fit whatever it is given
            schema, table = learn_schema(raws, settings, keep=positions)
        if not table.columns:
            raise ValueError("every column of X is empty")
        if warns:
            warn_of_lost_columns(schema, table)
        schema = replace(schema, is_named=self.frame.names is not None)
        weights = self.weights_or_ones
        return make_dataset(schema, table.columns, self.labels, weights, self.groups, {})


class FrameSource:
    """The arguments of `cross_validate`, as a Source."""

    def __init__(self, labelled: Labelled, settings: ReadSettings, sample_weight: Any) -> None:
        self.labelled = labelled
        self.settings = settings
        self.dataset = labelled.to_dataset(settings)
        self.rows = np.flatnonzero(labelled.is_kept)
        self.weight_name = (
            None if sample_weight is None else name_of(sample_weight, "sample_weight")
        )

    def __len__(self) -> int:
        return len(self.labelled.is_kept)

    def changed(self, change: Change) -> Dataset:
        """Read the arguments again, as `advice` says to pass them."""
        frame = self.labelled.frame
        positions = frame.positions
        groups = {name: to_grouping(frame.grid[:, positions[name]]) for name in change.group}
        for name in (*change.drop, *change.group):
            del positions[name]
        groups = self.labelled.groups | groups
        labelled = replace(self.labelled, frame=frame.select(positions), groups=groups)
        return labelled.to_dataset(self.settings, warns=False)

    def advice(self, change: Change) -> list[str]:
        """Say how to make a change in Python."""
        if change.drop:
            return ["drop", repr(list(change.drop)), "from X"]
        return ["move", repr(list(change.group)), "from X to groups"]


def warn_of_lost_columns(schema: Schema, table: ReadTable) -> None:
    """Name the columns that the model will not use, or not as what they are."""
    notes = []
    if schema.unused:
        left_out = [f"{name!r} ({reason})" for name, reason in schema.unused.items()]
        notes.append(f"left out of the model: {', '.join(left_out)}")
    notes += [column.type.warning(table.raws[name]) or "" for name, column in table.columns.items()]
    for note in filter(None, notes):
        warnings.warn(note, stacklevel=callers_level())


def check_arguments(
    X: Any, y: Any, sample_weight: Any, groups: Any, order: Sequence[Any] | None, missing: Missing
) -> Labelled:
    """Check that the arguments agree, and keep the rows that count."""
    frame = to_frame(X)
    labels = to_labels(y, order, missing)
    rows = len(frame)
    if rows != len(labels.ranks):
        raise ValueError(f"X has {rows} rows, but y has {len(labels.ranks)}")
    warn_of_other_order(X, y, sample_weight, groups)
    names = [*frame.positions, labels.name]
    lacking = [name for name in missing.for_columns(names).by_column if name not in names]
    if lacking:
        raise ValueError(f"missing= names {lacking}, but X has no such column")

    weights = to_weights(sample_weight, rows)
    is_kept = (labels.ranks >= 0) & (weights > 0)
    kept = np.flatnonzero(is_kept)
    if not len(kept):
        raise ValueError("every row with a label has a weight of zero")
    return Labelled(
        frame if len(kept) == rows else frame.take(kept),
        labels.take(kept),
        None if sample_weight is None else weights[kept],
        {name: grouping[kept] for name, grouping in to_groups(groups, rows).items()},
        is_kept,
    )


def label_values(y: Any, name: str, missing: Missing) -> tuple[list[Any], np.ndarray, bool]:
    """Return y's distinct values, each row's position or -1, and whether any row was null."""
    values, codes = distinct_values(y)
    has_nulls = bool((codes < 0).any())
    is_missing = missing.for_columns([name]).marks(name, [spell(value) for value in values])
    return *keep_only(values, ~is_missing, codes), has_nulls


def to_labels(y: Any, order: Sequence[Any] | None, missing: Missing) -> Labels:
    """Rank y, which may be any one column."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    y = one_column(y)
    name = name_of(y, "y")
    values, codes, has_nulls = label_values(y, name, missing)
    if has_nulls or any(value in (np.inf, -np.inf) for value in values):
        raise ValueError("Input y contains NaN or infinity: it needs labels, with none missing")
    declared = declared_order(y)
    if order is None and declared:
        is_missing = missing.for_columns([name]).marks(name, [spell(label) for label in declared])
        order = [declared[position] for position in np.flatnonzero(~is_missing)]
    return rank_labels(name, values, codes, order)


def to_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """Return one weight for each row."""
    weights = np.ones(rows) if sample_weight is None else to_array(sample_weight).astype(float)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {rows} rows")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("sample weights must be finite, not negative, and not all zero")
    return weights


def to_groups(groups: Any, rows: int) -> Groupings:
    """Return a grouping for one column, or for each column of a data frame."""
    if groups is None:
        return {}
    if hasattr(groups, "columns"):
        groupings = {str(name): to_grouping(groups[name]) for name in groups.columns}
    else:
        groupings = {name_of(groups, "group"): to_grouping(one_column(groups))}
    for grouping in groupings.values():
        if len(grouping) != rows:
            raise ValueError(f"groups has {len(grouping)} entries, but there are {rows} rows")
    return groupings


def to_grouping(values: Any) -> np.ndarray:
    """Number the groups from 0. A row without one is a group of its own."""
    return own_groups(distinct_values(values)[1])


def name_of(column: Any, default: str) -> str:
    """Return a series' name, if it has one."""
    name = getattr(column, "name", None)
    return default if name in (None, "") else str(name)
