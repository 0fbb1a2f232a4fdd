"""Turn arrays, tensors and data frames (pandas or polars) into cells, without importing any."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .cells import Cells, by_row, factorise, keep_only
from .labels import Labels, rank_labels
from .words import distinct_names, spell


def to_array(values: Any) -> np.ndarray:
    """Accept a list, array, masked array, sparse matrix, tensor, series or frame."""
    if hasattr(values, "detach"):
        return (values.double() if values.is_floating_point() else values).numpy(force=True)
    if np.ma.isMaskedArray(values):
        numeric = values.dtype.kind in "biuf"
        return np.ma.filled(values.astype(float if numeric else object), np.nan)
    array = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if array.dtype.kind == "U" and isinstance(values, list | tuple):  # keep NaN from being a word
        return np.array(values, dtype=object)
    return array


def is_null(value: Any) -> bool:
    """Say whether a value is None, NaN, NaT or pandas' NA."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def distinct_values(values: Any) -> tuple[list[Any], np.ndarray]:
    """Return the distinct values that are not null, and each row's position among them, or -1."""
    array = to_array(values)
    if array.ndim != 1:
        raise ValueError(f"expected one column, but got shape {array.shape}")
    if array.dtype.kind in "biuf":  # for speed
        found, codes = np.unique(array, return_inverse=True)
        distinct = found.tolist()
    else:
        try:
            distinct, codes = factorise(array.tolist())
        except TypeError:  # lists of ticked options, say
            distinct, codes = factorise([join_items(value) for value in array.tolist()])
    return keep_only(distinct, np.array([not is_null(value) for value in distinct], bool), codes)


def join_items(value: Any) -> Any:
    """Write a collection as a form tool would."""
    return ";".join(map(str, value)) if isinstance(value, list | set | dict | np.ndarray) else value


def declared_order(values: Any) -> list[Any] | None:
    """Return the categories of an ordered pandas Categorical or a polars Enum."""
    dtype: Any = getattr(values, "dtype", None)
    ordered = getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum"
    return list(dtype.categories) if ordered else None


def number_cells(names: Sequence[str], block: np.ndarray) -> dict[str, Cells]:
    """Make cells from a block of numbers, (rows, columns), all at once for speed."""
    block = np.asarray(block.T, dtype=float)
    if len(infinite := np.flatnonzero(np.isinf(block).any(axis=1))):
        raise ValueError(f"column {names[infinite[0]]!r} holds infinity; use NaN for a blank")
    codes = np.broadcast_to(np.int32(-1), block.shape[1])
    return {
        name: Cells(numbers, codes) for name, numbers in zip(names, block[:, None], strict=True)
    }


def to_cells(name: str, values: Any) -> Cells:
    """Make cells from one column of any type."""
    dtype = getattr(values, "dtype", None)
    if "period" in str(dtype).lower():
        values = values.dt.start_time
    elif getattr(dtype, "tz", None):
        values = values.dt.tz_convert(None)
    if hasattr(dtype, "categories"):
        distinct, codes = distinct_values(values)
        if (order := declared_order(values)) is None:
            return Cells.of_texts([spell(value) for value in distinct], codes, "category")
        positions = {category: position for position, category in enumerate(order)}
        codes = by_row(np.array([positions[value] for value in distinct], np.int32), codes, -1)
        return Cells.of_texts([spell(value) for value in order], codes, "ordered")
    array = to_array(values)
    if array.dtype.kind in "mM":  # in seconds
        moments = array.astype(f"{array.dtype.kind}8[us]")
        seconds = (moments - np.zeros((), moments.dtype)) / np.timedelta64(1, "s")
        cells = number_cells([name], seconds[:, None])[name]
        cells.given = "date" if array.dtype.kind == "M" else ""
        return cells
    if array.dtype.kind not in "biuf":
        distinct, codes = distinct_values(array)
        if not all(isinstance(value, int | float | np.number | np.bool_) for value in distinct):
            return Cells.of_texts([spell(value) for value in distinct], codes)
        array = by_row(np.array(distinct, float), codes, np.nan)
    return number_cells([name], array[:, None])[name]


def column_names(X: Any) -> list[str] | None:
    """Return a frame's names as distinct strings, so that 1 and "1" stay apart; None for arrays."""
    if not hasattr(X, "columns"):
        return None
    names = list(X.columns) if isinstance(X.columns, list) else X.columns.tolist()
    counts = Counter(map(str, set(names)))
    return distinct_names(str(name) if counts[str(name)] == 1 else repr(name) for name in names)


def to_rows(X: Any) -> Any:
    """Return X as it is if it is a frame, and otherwise as a 2-D array."""
    X = X if hasattr(X, "columns") else to_array(X)
    if len(X.shape) != 2:
        raise ValueError(f"X has shape {X.shape}, not (rows, columns). Reshape your data")
    if not X.shape[1]:
        raise ValueError(f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    return X


def to_table(X: Any, positions: dict[str, int]) -> dict[str, Cells]:
    """Make cells from the columns of X at these positions."""
    dtypes = list(X.dtypes) if hasattr(X, "columns") else [X.dtype] * X.shape[1]
    grid = getattr(X, "iloc", X)
    numeric = [isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes]
    plain = {name: i for name, i in positions.items() if numeric[i]}
    # Picking columns from a wide pandas frame is slow, and converting a few rows of it is not.
    source = X.to_numpy(object) if hasattr(X, "iloc") and len(X) < 50 else grid
    block = source[:, list(plain.values())] if plain else np.empty((0, 0))
    table = number_cells(list(plain), np.asarray(block, float))
    return {n: table[n] if n in table else to_cells(n, grid[:, i]) for n, i in positions.items()}


def to_labels(y: Any, order: Sequence[Any] | None, missing: Sequence[str]) -> Labels:
    """Rank y, which may be any one column."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    y = one_column(y)
    values, codes = distinct_values(y)
    if (codes < 0).any() or any(value in (np.inf, -np.inf) for value in values):
        raise ValueError("Input y contains NaN or infinity: it needs labels, with none missing")
    if order is None and (declared := declared_order(y)):
        order = [label for label in declared if spell(label) not in missing]
    name = getattr(y, "name", None)
    return rank_labels("y" if name is None else str(name), values, codes, order, missing)


def one_column(y: Any) -> Any:
    """Unwrap a table of one column."""
    y = y if hasattr(y, "dtype") or hasattr(y, "columns") else to_array(y)
    return getattr(y, "iloc", y)[:, 0] if tuple(y.shape[1:]) == (1,) else y


def to_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """Return one weight for each row."""
    weights = np.ones(rows) if sample_weight is None else to_array(sample_weight).astype(float)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {rows} rows")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("sample weights must be finite, not negative, and not all zero")
    return weights


def to_groups(groups: Any, rows: int) -> np.ndarray:
    """Number the groups from 0. A row without one is a group of its own."""
    values, codes = distinct_values(one_column(groups))
    if len(codes) != rows:
        raise ValueError(f"groups has {len(codes)} entries, but there are {rows} rows")
    return np.where(codes < 0, len(values) + np.arange(rows), codes)
