"""Read the columns of a file that are not predictors: its labels, weights, groups and times."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..cells.numbers import NOT_A_NUMBER, read_number
from ..cells.words import normalised
from ..choices import Choices, Missing
from ..errors import Fault, TableError, on_lines
from ..frames.series import distinct_values, present_only
from ..groups import own_groups
from ..order import as_labels, whole_if_possible
from ..raw import RawColumn, by_row, factorise
from ..reading import ReadTable
from ..schema import Schema, learn_schema
from ..types.base import Column
from ..types.number import NumberType
from .csv_reader import CsvFile


def with_files_mark(file: CsvFile, raw: RawColumn, choices: Choices) -> Choices:
    """For a column that is read on its own, take the decimal mark that the first rows prove."""
    is_chosen = not set(choices.ways).isdisjoint(NumberType.ways)
    if is_chosen or not raw.is_doubtful.any() or file.separator == ",":
        return choices
    marks = set()
    for cells in file.first_rows():
        for number in map(read_number, cells):
            if np.isnan(number.point) != np.isnan(number.comma):
                marks.add("comma" if np.isnan(number.point) else "point")
    return replace(choices, ways=[*choices.ways, *marks])


def read_numbers(file: CsvFile, raw: RawColumn, choices: Choices, unit: str = "") -> ReadTable:
    """Read a column that must hold numbers."""
    schema = Schema({raw.name: NumberType(unit=unit)})
    return schema.read([raw], with_files_mark(file, raw, choices))


class LabelValues(NamedTuple):
    """A label column before its classes are put in order."""

    values: list[Any]  # the distinct ones
    codes: np.ndarray  # (rows,): a position among them, or -1
    blanked: dict[str, int]  # how many cells `missing` emptied, if it names any for this column

    def take(self, rows: np.ndarray) -> LabelValues:
        """Keep these rows, and the values that they have."""
        return LabelValues(*present_only(self.values, self.codes[rows]), self.blanked)


def read_label_values(file: CsvFile, name: str, choices: Choices) -> LabelValues:
    """Read labels as numbers if they all are, and otherwise as they were written."""
    column = file.column(name)
    table = ReadTable()
    raw = table.add(column, choices.missing)
    if raw.texts:
        return LabelValues(as_labels(raw.as_text.texts), raw.as_text.codes, table.blanked)
    table = read_numbers(file, column, choices)
    values, codes = distinct_values(table.columns[name].numbers)
    return LabelValues(whole_if_possible(values), codes, table.blanked)


def read_weights(file: CsvFile, name: str | None, choices: Choices) -> np.ndarray:
    """Return the named column of weights, or else ones."""
    if name is None:
        return np.ones(len(file))
    raw = file.column(*file.find([name]))
    advice = f"the weight in {name!r} must be a number, 0 or more; correct it, or omit --weight"
    with on_lines(file.path, file.line_numbers):
        unread = [i for i, text in enumerate(raw.texts) if read_number(text) is NOT_A_NUMBER]
        if unread:
            raise TableError(Fault(advice, raw.first_row(unread)))
        unit = "%" if any("%" in text for text in raw.texts) else ""
        table = read_numbers(file, raw, replace(choices, missing=Missing()), unit)
        weights = np.asarray(table.columns[raw.name].numbers)
        is_bad = ~(weights >= 0)
        if is_bad.any():
            raise TableError(Fault(advice, int(is_bad.argmax())))
        if not weights.any():
            raise TableError(Fault(f"the weights in {name!r} are all 0"))
    return weights


def read_grouping(raw: RawColumn) -> np.ndarray:
    """Group the rows by a column. Only an empty cell is blank, as NA may be North America."""
    raw = raw.as_text
    names = [normalised(text) for text in raw.texts]
    _, groups = factorise(names)
    groups[[not name for name in names]] = -1
    return own_groups(by_row(groups, raw.codes, -1))


def read_times(file: CsvFile, name: str, columns: dict[str, Column], choices: Choices) -> Column:
    """Return a column of dates or numbers that puts every row in order."""
    if name not in columns:  # it has been dropped as a predictor
        raw = file.column(name)
        _, table = learn_schema([raw], with_files_mark(file, raw, choices), keep=[name])
        columns = table.columns
    advice = f"--time needs a date or a number in {name!r}"
    times = columns[name].numbers if name in columns else None
    if times is None or times.ndim > 1:  # it is empty, or holds words or ticked options
        raise TableError(Fault(advice, 0))
    is_blank = np.isnan(times)
    if is_blank.any():
        raise TableError(Fault(advice, int(is_blank.argmax())))
    return columns[name]
