"""What every type of column does, and what a column is once it has been read."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..raw import RawColumn

MAX_EXAMPLES = 12  # categories or options that an explanation tries
MAX_LISTED = 5  # words that the summary shows of one column
# The ways in which cells can be spelled, in words.
WAYS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "dmy": "the day first",
    "mdy": "the month first",
    "ymd": "the year first",
    "my": "a month and a year",
    "md": "a month and a day",
}


@dataclass
class Column:
    """A column that has been read. It has numbers, codes, or both."""

    type: ColumnType
    numbers: np.ndarray | None = None  # (rows,), NaN for a blank; for options, (rows, options)
    codes: np.ndarray | None = None  # (rows,): a position in the type's words, or -1
    unseen_count: int = 0  # cells with a word that training never met

    def __len__(self) -> int:
        return len(self.arrays()[0])

    def take(self, rows: np.ndarray) -> Column:
        """Keep these rows."""
        numbers = None if self.numbers is None else self.numbers[rows]
        codes = None if self.codes is None else self.codes[rows]
        return Column(self.type, numbers, codes)

    def followed_by(self, other: Column) -> Column:
        """Add another column's rows."""
        numbers = codes = None
        if self.numbers is not None and other.numbers is not None:
            numbers = np.concatenate([self.numbers, other.numbers])
        if self.codes is not None and other.codes is not None:
            codes = np.concatenate([self.codes, other.codes])
        return Column(self.type, numbers, codes)

    def arrays(self) -> list[np.ndarray]:
        """Return all that it holds, as arrays of one value per row."""
        if self.numbers is not None and self.numbers.ndim == 2:
            return list(self.numbers.T)
        return [array for array in (self.numbers, self.codes) if array is not None]

    def is_blank(self) -> np.ndarray:
        """Say which rows hold nothing that the model can use."""
        if self.numbers is not None and self.numbers.ndim == 2:
            return np.count_nonzero(self.numbers, axis=1) == 0
        blank = np.ones(len(self), bool)
        if self.numbers is not None:
            blank &= np.isnan(self.numbers)
        if self.codes is not None:
            blank &= self.codes < 0
        return blank


type Columns = dict[str, Column]


def take(columns: Columns, rows: np.ndarray) -> Columns:
    """Keep these rows of every column."""
    return {name: column.take(rows) for name, column in columns.items()}


@dataclass
class Readings:
    """A column, read in each of the WAYS that suits all of its cells."""

    columns: dict[str, Column]  # under the key "", if there is only one way to spell its type
    setting: str = ""  # that chooses among the ways
    doubt: int | None = None  # the first row on which they disagree
    style: str = ""  # such as the file's separator; a clue holds only for cells of its own style
    usual: str | None = None  # the way that is the convention for this style
    never_borrowed: str | None = None  # a way that other columns cannot prove for this one

    @property
    def proven(self) -> str:
        """The one way that the cells allow, if they rule out the others."""
        return next(iter(self.columns)) if len(self.columns) == 1 else ""


class Examples(NamedTuple):
    """A few of a column's values, for an explanation to try."""

    names: list[str]
    column: Column  # one row for each name
    ends: tuple[int, int] | None = None  # if the values have an order: a low one and a high one


@dataclass
class ColumnType:
    """Recognises a training column, reads it and later ones, and describes it."""

    name: ClassVar[str]  # in a model file
    title: ClassVar[str]  # in the summary of a training file
    can_drift: ClassVar[bool] = False  # whether larger or smaller new values deserve a remark

    words: list[str] = field(default_factory=list)  # categories, options, or answers among values

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        """Return the type, with all that reading needs, if the column is of this type."""
        raise NotImplementedError

    def read(self, raw: RawColumn, percent: str | None) -> Readings:
        """Read the cells, or raise a TableError. `percent` is the user's choice of that name."""
        raise NotImplementedError

    def examples(self, column: Column) -> Examples:
        """Return the values that best show what the column does."""
        raise NotImplementedError

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        """Return what the summary says of a training column, under each of its titles."""
        return {self.title: ""}


@dataclass
class Unused(ColumnType):
    """A column that the model does not read."""

    name = "unused"
    DROPPED = "dropped"  # the reason, if the user gave it another job or none

    reason: str = DROPPED


def commonest(counts: np.ndarray) -> np.ndarray:
    """Return the positions of the largest counts, largest first."""
    order = np.argsort(-counts, kind="stable")[:MAX_EXAMPLES]
    return order[counts[order] > 0]
