"""Turn arrays, tensors and data frames into columns, and labels into ranks."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from .table import Cell, key, parse_cells

MAX_CLASSES = 100
DRESSED_NUMBER = re.compile(r"[-+$€£]*[\d.,'\s]+[%€]?")  # such as $1,200 or 15%

Columns = dict[str, np.ndarray]  # float64 for numbers, objects for categories; NaN is a blank


def to_array(values: Any) -> np.ndarray:
    """Accept a list, array, sparse matrix, tensor or series."""
    if isinstance(values, torch.Tensor):
        return (values.double() if values.is_floating_point() else values).numpy(force=True)
    array = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
    if array.dtype == object and hasattr(values, "isna"):  # pandas has several kinds of missing
        return np.where(values.isna(), np.nan, array)
    return array


def to_column(name: str, values: Any) -> np.ndarray:
    """Return floats if every cell is a number or missing, and otherwise cells as a file's are."""
    array = to_array(values)
    if array.ndim != 1:
        raise ValueError(f"{name!r} must name one column, but has shape {array.shape}")
    if array.dtype.kind in "mM":  # dates and durations count in seconds
        array = (array - np.zeros((), array.dtype)) / np.timedelta64(1, "s")
    elif array.dtype.kind not in "biuf":
        truths = {True: "1", False: "0", None: ""}  # as they are in a column with no blanks
        array = parse_cells([truths.get(cell, str(cell)) for cell in array.tolist()], False)
    if array.dtype != object and np.isinf(array := array.astype(float, copy=False)).any():
        raise ValueError(f"column {name!r} holds infinity; use NaN for a missing value")
    unordered = getattr(getattr(values, "dtype", None), "ordered", None) is False  # in pandas
    return array.astype(object) if unordered else array


def to_columns(X: Any, fitted: list[str] | None = None) -> Columns:
    """Split X into columns. If it names them, match them to the `fitted` ones by name."""
    if hasattr(X, "columns"):
        named = {str(name): X[name] for name in X.columns}
    else:
        array = to_array(X)
        if array.ndim != 2:
            raise ValueError(f"X must have shape (rows, columns), not {array.shape}")
        named = {f"#{position}": column for position, column in enumerate(array.T)}
    if not named:
        raise ValueError("X has no columns")
    if fitted and "#0" in (fitted[0], next(iter(named))):  # one side has no names: go by position
        if len(named) != len(fitted):
            raise ValueError(f"X has {len(named)} columns, but training had {len(fitted)}")
        named = dict(zip(fitted, named.values(), strict=True))
    if missing := [name for name in fitted or [] if name not in named]:
        raise ValueError(f"X lacks the columns {missing}")
    return {name: to_column(name, named[name]) for name in fitted or named}


def stray_word(column: np.ndarray) -> int | None:
    """Return the first row with a word, if the column is evidently meant to be numeric.

    Doors "2, 3, 4, 5more" are categories; prices with one "unknown", or all "$1,200", are not.
    """
    if column.dtype != object:
        return None
    counts = Counter(cell for cell in column.tolist() if cell == cell)
    words = {cell for cell in counts if isinstance(cell, str)}
    prose = [word for word in words if not DRESSED_NUMBER.fullmatch(word)]
    words_are_rare = sum(counts[word] for word in words) <= max(1, counts.total() // 20)
    numbers_are_varied = len(counts) - len(prose) > max(20, len(prose))
    if numbers_are_varied or (words_are_rare and len(words) < len(counts)):
        return next((row for row, cell in enumerate(column) if cell in words), None)
    return None


def to_codes(column: np.ndarray, codes: dict[Cell, int]) -> np.ndarray:
    """Replace each cell by its number in `codes`, or by NaN if it has none."""
    cells = column.tolist()
    known = {cell: codes.get(key(cell), np.nan) for cell in set(cells)}
    return np.fromiter(map(known.__getitem__, cells), float, len(cells))


def check_classes(found: int, listed: int = 0) -> None:
    """Refuse labels that give nothing to learn, or that are really measurements."""
    if found < 2:
        raise ValueError("the label has only one class; add rows of another")
    if max(found, listed) > MAX_CLASSES:
        raise ValueError(
            f"the label has {max(found, listed):,} distinct values, and the limit is "
            f"{MAX_CLASSES}; group them into classes, or use ordinary regression"
        )


def to_ranks(y: Any, order: Sequence[Any] | None) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes from lowest to highest, and each label's position among them.

    >>> to_ranks([2.5, -1, 10, 2.5], order=None)
    (array([-1. ,  2.5, 10. ]), array([1, 0, 2, 1]))
    """
    if order is None and getattr(getattr(y, "dtype", None), "ordered", False):
        order = list(y.dtype.categories)
    labels = to_array(y)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if labels.dtype == object:
        labels = np.array(labels.tolist()) if order is None else labels
    if labels.ndim != 1 or any(label is None or label != label for label in set(labels.tolist())):
        raise ValueError("y must be one column of labels, with none missing")
    if order is None and labels.dtype.kind not in "biuf":
        raise ValueError(f"text labels need order=[lowest, ...]; found {np.unique(labels)[:20]}")
    classes = np.unique(labels) if order is None else np.array(order)
    codes = {key(label): rank for rank, label in enumerate(classes.tolist())}
    if len(codes) < len(classes):
        raise ValueError("order lists a label twice")
    ranks = to_codes(labels, codes)
    if len(outside := labels[np.isnan(ranks)].tolist()):
        raise ValueError(f"the label {outside[0]!r} is not in order={classes.tolist()}")
    check_classes(len(np.unique(ranks)), len(classes))
    return classes, ranks.astype(np.int64)
