"""What every type of column does, and what a column is once it has been read."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..raw import RawColumn
from ..rows import Rows
from ..settings import ReadSettings

MAX_EXAMPLES = 12  # categories or options that an explanation tries
MAX_LISTED = 5  # words that the summary shows of one column
# How a message describes each format that cells can have.
FORMATS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "dmy": "the day first",
    "mdy": "the month first",
    "ymd": "the year first",
    "my": "a month and a year",
    "md": "a month and a day",
}

type Encoder = dict[str, Any]  # what a type learns in one fit: plain values, and numpy arrays


@dataclass
class Column:
    """A column that has been read. Only its type knows what its parts mean."""

    type: ColumnType
    parts: dict[str, np.ndarray]  # each has one entry for each row
    unseen_count: int = 0  # cells with a word that training never met
    blanked_count: int = 0  # cells that only reading showed to be a `missing` value

    def __len__(self) -> int:
        return len(next(iter(self.parts.values())))

    @property
    def numbers(self) -> np.ndarray:
        """The part that holds values, with NaN for a blank."""
        return self.parts["numbers"]

    @property
    def codes(self) -> np.ndarray:
        """The part that the learner takes as categories: a position in the type's words, or -1."""
        return self.parts["codes"]

    def take(self, rows: np.ndarray) -> Column:
        """Keep these rows."""
        return Column(self.type, {name: part[rows] for name, part in self.parts.items()})

    def followed_by(self, other: Column) -> Column:
        """Add another column's rows."""
        parts = {name: np.concat([part, other.parts[name]]) for name, part in self.parts.items()}
        return Column(self.type, parts)

    def arrays(self) -> list[np.ndarray]:
        """Return numbers, one for each row in each array, that are equal just for equal cells."""
        return self.type.arrays(self)

    def is_blank(self) -> np.ndarray:
        """Say which rows hold nothing that the model can use."""
        return self.type.is_blank(self)


type Columns = dict[str, Column]


def take(columns: Columns, rows: np.ndarray) -> Columns:
    """Keep these rows of every column."""
    return {name: column.take(rows) for name, column in columns.items()}


@dataclass
class Readings:
    """A column, read in each of the FORMATS that suits all of its cells."""

    columns: dict[str, Column]  # by format
    setting: str = ""  # that chooses among the formats
    first_ambiguous_row: int | None = None  # on which the formats disagree
    style: str = ""  # such as the file's separator; a clue holds only for cells of its own style
    usual: str | None = None  # the format that is the convention for this style

    @classmethod
    def only(cls, column: Column) -> Self:
        """Wrap a column whose type has no choice of formats."""
        return cls({"": column})

    @property
    def proven(self) -> str:
        """The one format that the cells allow, if they rule out the others."""
        return next(iter(self.columns)) if len(self.columns) == 1 else ""


class Examples(NamedTuple):
    """A few of a column's values, for an explanation to try."""

    names: list[str]
    column: Column  # one row for each name
    ends: tuple[int, int] | None = None  # if the values have an order: a low one and a high one


@dataclass
class ColumnType:
    """All that is particular to one type of column. Its fields are saved with the model.

    A new type must supply the first four methods. The others have defaults.
    """

    name: ClassVar[str]  # in a model file
    title: ClassVar[str]  # in the summary of a training file
    saved_as: ClassVar[dict[str, str]] = {}  # a field's key in a model file, if not its name
    may_be_id: ClassVar[bool] = True  # whether its values could name rows, people or places
    has_unit: ClassVar[bool] = False  # whether new values could arrive in another unit

    words: list[str] = field(default_factory=list)  # categories, options, or answers among values

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        """Return the type, with all that reading needs, if the column is of this type."""
        raise NotImplementedError

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        """Read the cells, or raise a TableError."""
        raise NotImplementedError

    def is_blank(self, column: Column) -> np.ndarray:
        """Say which rows hold nothing that the model can use."""
        raise NotImplementedError

    def examples(self, column: Column) -> Examples | None:
        """Return the values that best show what the column does, if any can."""
        raise NotImplementedError

    def read_quickly(self, raw: RawColumn) -> Column | None:
        """Return the column if its cells can be used just as they are."""
        return None

    def arrays(self, column: Column) -> list[np.ndarray]:
        """Return numbers, one for each row in each array, that are equal just for equal cells."""
        return [*np.atleast_2d(part.T) for part in column.parts.values()]

    def encode(self, column: Column, encoder: Encoder) -> list[np.ndarray]:
        """Return the learner's numeric inputs, each with one value for each row."""
        return self.arrays(column)

    def fit_encoder(self, column: Column, rows: Rows) -> tuple[Encoder, list[np.ndarray]]:
        """Learn what `encode` needs from the training rows, and return their own inputs too."""
        return {}, self.encode(column, {})

    def word_effects(self, encoder: Encoder) -> dict[str, float]:
        """Return the words that most raise and lower the rank in one fit, and by how much."""
        return {}

    def ordered_values(self, column: Column) -> np.ndarray | None:
        """Return each row's place on one scale, or NaN, if the type has an order."""
        return None

    def show(self, value: float, more_digits: int = 0) -> str:
        """Write one of the `ordered_values` for people."""
        raise NotImplementedError

    def plausible_range(self, lowest: float, highest: float) -> tuple[float, float]:
        """Return the limits beyond which a new value is far from training's extremes."""
        return -math.inf, math.inf

    def span(self, values: np.ndarray) -> str:
        """Give the lowest and highest of some `ordered_values`."""
        return f"{self.show(np.nanmin(values))} to {self.show(np.nanmax(values))}"

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        """Return what the summary says of a training column, under each of its titles."""
        return {self.title: ""}

    def warning(self, raw: RawColumn) -> str | None:
        """Say so if a training column seems to be of a type that we could not read."""
        return None

    def reason_to_leave_out(self, raw: RawColumn) -> str | None:
        """Say why a training column tells nothing about a new row, if that is plain."""
        return None

    def to_record(self) -> dict[str, Any]:
        """Return every field, under its key in a model file."""
        names = [each.name for each in fields(self)]
        return {self.saved_as.get(name, name): getattr(self, name) for name in names}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Undo `to_record`."""
        names = {key: name for name, key in cls.saved_as.items()}
        return cls(**{names.get(key, key): value for key, value in record.items()})


@dataclass
class Unused(ColumnType):
    """A column that the model does not read."""

    name = "unused"
    DROPPED = "dropped"  # the reason, if the user dropped it or made it the weight or the group

    reason: str = DROPPED


def commonest(counts: np.ndarray) -> np.ndarray:
    """Return the positions of the largest counts, largest first."""
    order = np.argsort(-counts, kind="stable")[:MAX_EXAMPLES]
    return order[counts[order] > 0]
