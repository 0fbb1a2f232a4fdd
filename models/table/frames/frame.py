"""The X that Python programs pass: an array, a tensor, a data frame, or dicts."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from ..cells.words import distinct_names
from ..errors import callers_level
from ..raw import RawColumn
from .series import NUMERIC, number_columns, raw_column, to_array

FEW_ROWS = 50  # of a pandas frame are quicker to convert whole than to pick columns from
CONVERSIONS = {"LazyFrame": "collect", "Table": "to_pandas", "RecordBatch": "to_pandas"}


@dataclass
class Frame:
    """Rows and columns, with or without names."""

    data: Any  # a 2-D numpy array, or a pandas or polars frame
    names: list[str] | None
    gaps: dict[int, int] = field(default_factory=dict)  # for dicts: a column, and a row without it

    def __len__(self) -> int:
        return self.data.shape[0]

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.data.shape[1]

    @property
    def grid(self) -> Any:
        """The data, in a form that takes [rows, columns] by position."""
        return getattr(self.data, "iloc", self.data)

    @property
    def positions(self) -> dict[str, int]:
        """Every column's position, under its name or else its number."""
        names = self.names or map(str, range(self.width))
        return {name: position for position, name in enumerate(names)}

    def take(self, rows: np.ndarray | slice) -> Frame:
        """Keep these rows."""
        return Frame(self.grid[rows], self.names, self.gaps)

    def select(self, positions: dict[str, int]) -> Frame:
        """Keep the columns at these positions."""
        self.check_complete(positions)
        return Frame(self.grid[:, list(positions.values())], list(positions))

    def check_complete(self, positions: dict[str, int]) -> None:
        """Refuse dicts that leave out one of these columns."""
        for name, position in positions.items():
            if position in self.gaps:
                raise ValueError(f"row {self.gaps[position]} lacks {name!r}; give None for a blank")

    def raw_columns(self, positions: dict[str, int]) -> list[RawColumn]:
        """Return the columns at these positions, under these names."""
        self.check_complete(positions)
        if isinstance(self.data, np.ndarray):
            dtypes = [self.data.dtype] * self.width
        else:
            dtypes = list(self.data.dtypes)
        is_plain = [isinstance(dtype, np.dtype) and dtype.kind in NUMERIC for dtype in dtypes]
        plain = {name: position for name, position in positions.items() if is_plain[position]}

        raws = {}
        if plain:
            is_short_pandas = hasattr(self.data, "iloc") and len(self) < FEW_ROWS
            source = self.data.to_numpy(object) if is_short_pandas else self.grid
            block = np.asarray(source[:, list(plain.values())], float)
            raws = {raw.name: raw for raw in number_columns(list(plain), block)}
        for name, position in positions.items():
            if name not in plain:
                raws[name] = raw_column(name, self.grid[:, position])
        return [raws[name] for name in positions]


def to_frame(X: Any) -> Frame:
    """Wrap whatever was passed as X."""
    conversion = CONVERSIONS.get(type(X).__name__)
    if conversion:
        raise ValueError(f"X is a {type(X).__name__}, not a data frame; pass X.{conversion}()")
    if isinstance(X, Mapping) and not hasattr(X, "toarray"):  # one of scipy's matrices is a dict
        frame = from_records(to_records(X))
    elif isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        frame = from_records(X)
    elif hasattr(X, "iloc") and X.ndim == 1 and X.index.inferred_type == "string":  # X.iloc[5]
        frame = from_records([dict(X)])
    elif hasattr(X, "columns"):
        names = X.columns if isinstance(X.columns, list) else X.columns.tolist()
        frame = Frame(X, name_columns(names))
    else:
        frame = Frame(to_array(X), None)

    shape = frame.data.shape
    if len(shape) != 2:
        raise ValueError(f"X has shape {shape}, not (rows, columns). Reshape your data")
    if not frame.width:
        raise ValueError(f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    return frame


def name_columns(names: list[Any]) -> list[str]:
    """Return names as distinct strings, so that 1 and "1" stay apart."""
    counts = Counter(map(str, set(names)))
    return distinct_names(str(name) if counts[str(name)] == 1 else repr(name) for name in names)


def to_records(X: Mapping) -> list[Mapping]:
    """A dict is one row, unless each of its values is a whole column."""
    if not all(hasattr(cells, "__len__") and not isinstance(cells, str) for cells in X.values()):
        return [X]
    warn_of_other_order(*X.values())
    # pandas' to_dict gives each column as a dict from the index to the cells.
    columns = [cells.values() if isinstance(cells, Mapping) else cells for cells in X.values()]
    if len(set(map(len, columns))) > 1:
        raise ValueError("the columns of X differ in length; for one row, pass [X]")
    return [dict(zip(X, row, strict=True)) for row in zip(*columns, strict=True)]


def warn_of_other_order(*arguments: Any) -> None:
    """Warn if pandas objects have the same index in different orders."""
    indexes = [argument.index for argument in arguments if hasattr(argument, "iloc")]
    for first, second in pairwise(indexes):
        is_reordered = len(first) == len(second) and not first.equals(second)
        if is_reordered and first.isin(second).all() and second.isin(first).all():
            message = (
                "two arguments have the same index in different orders, and rows are paired by "
                "position; to pair them by index, pass y.loc[X.index] and so on"
            )
            warnings.warn(message, stacklevel=callers_level())
            return


def from_records(records: Sequence[Mapping]) -> Frame:
    """Make a frame from one dict per row. A key that is left out may be misspelled, so note it."""
    keys = list(dict.fromkeys(*record for record in records))
    cells = np.empty((len(records), len(keys)), object)
    gaps: dict[int, int] = {}
    for row, record in enumerate(records):
        for position, key in enumerate(keys):
            cells[row, position] = record.get(key)
            if key not in record:
                gaps.setdefault(position, row)
    return Frame(cells, name_columns(keys), gaps)


def one_column(y: Any) -> Any:
    """Unwrap a table of one column."""
    if not any(hasattr(y, attribute) for attribute in ("dtype", "columns", "type")):
        y = to_array(y)
    if tuple(getattr(y, "shape", ()))[1:] == (1,):
        return getattr(y, "iloc", y)[:, 0]
    return y
