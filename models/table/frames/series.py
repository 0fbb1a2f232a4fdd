"""Make a RawColumn from one column of numpy, torch, pandas, polars or Arrow, importing none."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ..cells.words import spell
from ..raw import (
    RawColumn,
    by_row,
    factorise,
    factorise_numbers,
    keep_only,
    no_codes,
    no_numbers,
    present_only,
)

NUMERIC = "biuf"  # numpy's kinds of dtype: bool, signed, unsigned and float
DECLARED_TIMES = {"M": "date", "m": "duration"}
TIME_TYPES = {"M8[us]": (date, np.datetime64), "m8[us]": (timedelta, np.timedelta64)}
NUMBER_TYPES = (int, float, Decimal, np.bool_, Real)


def to_array(values: Any) -> np.ndarray:
    """Accept a list, array, masked array, sparse matrix, tensor, series or frame."""
    if hasattr(values, "detach"):  # numpy has no bfloat16
        tensor = values.double() if values.is_floating_point() else values
        return tensor.numpy(force=True)
    if dtype_name(values) in ("Int128", "UInt128"):  # polars has these, and numpy has not
        return np.array(values.to_list(), dtype=object)
    if np.ma.isMaskedArray(values):
        dtype = float if values.dtype.kind in NUMERIC else object
        return np.ma.filled(values.astype(dtype), np.nan)
    array = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if array.dtype.kind == "U" and isinstance(values, list | tuple):  # keep NaN from being a word
        return np.array(values, dtype=object)
    return array


def is_null(value: Any) -> bool:
    """Say whether a value is None, NaN, NaT or pandas' NA."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def dtype_name(values: Any) -> str:
    """Return the name of the class of a column's dtype."""
    return type(getattr(values, "dtype", None)).__name__


def arrow_dictionary(values: Any) -> Any:
    """Return Arrow's dictionary array in one piece, if that is what the column holds."""
    if dtype_name(values) == "ArrowDtype":  # pandas, on top of Arrow
        values = getattr(values, "array", values).__arrow_array__()
    if type(getattr(values, "type", None)).__name__ != "DictionaryType":
        return None
    return values.combine_chunks() if hasattr(values, "combine_chunks") else values


def categorical_parts(values: Any) -> tuple[list[Any], np.ndarray, bool] | None:
    """Return a categorical's categories, each row's position or -1, and whether it is ordered."""
    if dtype_name(values) == "CategoricalDtype":  # pandas
        codes = getattr(values, "array", values).codes.astype(np.int32)
        return values.dtype.categories.tolist(), codes, bool(values.dtype.ordered)
    if dtype_name(values) == "Enum":  # polars
        codes = values.to_physical().cast(int).fill_null(-1).to_numpy()
        return list(values.dtype.categories), codes.astype(np.int32), True
    if dtype_name(values) == "Categorical":  # polars
        return *without_nulls(*factorise(values.to_list())), False
    arrow = arrow_dictionary(values)
    if arrow is not None:
        codes = arrow.indices.cast("int32").fill_null(-1).to_numpy()
        return arrow.dictionary.to_pylist(), codes, arrow.type.ordered
    return None


def declared_order(values: Any) -> list[Any] | None:
    """Return the categories of an ordered categorical."""
    parts = categorical_parts(values)
    if parts is None:
        return None
    categories, _, is_ordered = parts
    return categories if is_ordered else None


def without_nulls(distinct: list[Any], codes: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """Give the rows that hold a null the code -1."""
    return keep_only(distinct, np.array([not is_null(value) for value in distinct], bool), codes)


def distinct_values(values: Any) -> tuple[list[Any], np.ndarray]:
    """Return the distinct values that are not null, and each row's position among them, or -1."""
    parts = categorical_parts(values)
    if parts:
        categories, codes, _ = parts
        return present_only(categories, codes)
    array = to_array(values)
    if array.ndim != 1:
        raise ValueError(f"expected one column, but got shape {array.shape}")
    if array.dtype.kind in NUMERIC:  # for speed
        return factorise_numbers(array)
    try:
        return without_nulls(*factorise(array.tolist()))
    except TypeError:  # lists of ticked options, say
        return without_nulls(*factorise([join_items(value) for value in array.tolist()]))


def join_items(value: Any) -> Any:
    """Write a collection as a form tool would."""
    return ";".join(map(str, value)) if isinstance(value, list | set | dict | np.ndarray) else value


def number_columns(names: Sequence[str], block: np.ndarray) -> list[RawColumn]:
    """Make columns from a block of numbers, (rows, columns), all at once for speed."""
    columns = np.asarray(block.T, dtype=float, order="C")
    check_finite(names, columns)
    codes = no_codes(len(block))
    return [RawColumn(name, numbers, codes) for name, numbers in zip(names, columns, strict=True)]


def check_finite(names: Sequence[str], columns: np.ndarray) -> None:
    """Refuse infinity in (columns, rows)."""
    infinite = np.flatnonzero(np.isinf(columns).any(axis=1)).tolist()
    if infinite:
        raise ValueError(f"column {names[infinite[0]]!r} holds infinity; use NaN for a blank")


def raw_column(name: str, values: Any) -> RawColumn:
    """Make a column from values of any type."""
    parts = categorical_parts(values)
    if parts:
        categories, codes, is_ordered = parts
        if not is_ordered:
            categories, codes = present_only(categories, codes)
        texts = [spell(category) for category in categories]
        declared = "ordered" if is_ordered else "category"
        return RawColumn(name, no_numbers(len(codes)), codes, texts, declared)

    if dtype_name(values) == "PeriodDtype":
        values = values.dt.start_time
    elif dtype_name(values) == "DatetimeTZDtype":
        values = values.dt.tz_convert(None)
    array = to_array(values)
    if array.dtype.kind in DECLARED_TIMES:
        return time_column(name, array)
    if array.dtype.kind in NUMERIC:
        return number_columns([name], array[:, None])[0]
    distinct, codes = distinct_values(array)
    for dtype, time_types in TIME_TYPES.items():
        if distinct and all(isinstance(value, time_types) for value in distinct):
            times = np.array([without_zone(value) for value in distinct], dtype)
            column = time_column(name, by_row(times, codes, None))
            column.written = lambda rows: ([spell(value) for value in distinct], codes[rows])
            return column
    return mixed_column(name, distinct, codes)


def time_column(name: str, array: np.ndarray) -> RawColumn:
    """Make a column of seconds from numpy's dates or durations."""
    times = array.astype(f"{array.dtype.kind}8[us]")
    seconds = (times - np.zeros((), times.dtype)) / np.timedelta64(1, "s")
    return RawColumn(name, seconds, no_codes(len(array)), [], DECLARED_TIMES[array.dtype.kind])


def without_zone(value: Any) -> Any:
    """Convert a datetime that has a time zone to UTC, as numpy has no zones."""
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value


def mixed_column(name: str, distinct: list[Any], codes: np.ndarray) -> RawColumn:
    """Make a column from Python objects. Numbers stay numbers, whatever stands beside them."""
    is_number = np.array([isinstance(value, NUMBER_TYPES) for value in distinct], bool)
    numbers = no_numbers(len(codes))
    if is_number.any():
        values = np.full(len(distinct), np.nan)
        values[is_number] = [distinct[position] for position in np.flatnonzero(is_number)]
        check_finite([name], values[None])
        numbers = by_row(values, codes, np.nan)
        distinct, codes = keep_only(distinct, ~is_number, codes)
    return RawColumn(name, numbers, codes, [spell(value) for value in distinct])
