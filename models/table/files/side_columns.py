"""Read the columns of a file that are not predictors: its labels, weights, groups and times."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..cells.numbers import NOT_A_NUMBER, read_number
from ..cells.words import normalised
from ..dataset import Times
from ..errors import Fault, TableError, on_lines
from ..groups import own_groups
from ..order import as_labels, whole_if_possible
from ..raw import RawColumn, by_row, factorise, factorise_numbers, present_only
from ..reading import ReadTable, read_columns
from ..settings import Missing, ReadSettings
from ..types import as_numbers, recognise
from ..types.base import Columns, ColumnType, Readings
from .csv_reader import CsvFile


def read_beside_others(
    file: CsvFile, raw: RawColumn, column_type: ColumnType, settings: ReadSettings
) -> ReadTable:
    """Read one column. The file's other columns may prove its format, as they do for predictors."""
    table = ReadTable()
    table.add(raw, settings.missing)
    readings = column_type.read(table.raws[raw.name], settings)
    is_settled = readings.first_ambiguous_row is None  # and then the others need not be read
    witnesses = [] if is_settled else list(all_readings(file, settings))
    read_columns(table, {raw.name: column_type}, settings, {}, witnesses)
    return table


def all_readings(file: CsvFile, settings: ReadSettings) -> Iterator[Readings]:
    """Yield each column that can be read."""
    for name in file.names:
        raw = ReadTable().add(file.column(name), settings.missing)
        with contextlib.suppress(TableError):
            yield recognise(raw).read(raw, settings)


class LabelValues(NamedTuple):
    """A label column before its classes are put in order."""

    values: list[Any]  # the distinct ones
    codes: np.ndarray  # (rows,): a position among them, or -1
    blanked: dict[str, int]  # how many cells `missing` emptied, if it names any for this column

    def take(self, rows: np.ndarray) -> LabelValues:
        """Keep these rows, and the values that they have."""
        return LabelValues(*present_only(self.values, self.codes[rows]), self.blanked)


def read_label_values(file: CsvFile, name: str, settings: ReadSettings) -> LabelValues:
    """Read labels as numbers if they all are, and otherwise as they were written."""
    column = file.column(name)
    table = ReadTable()
    raw = table.add(column, settings.missing)
    if raw.texts:
        return LabelValues(as_labels(raw.as_text.texts), raw.as_text.codes, table.blanked)
    table = read_beside_others(file, column, as_numbers(), settings)
    values, codes = factorise_numbers(table.columns[name].numbers)
    return LabelValues(whole_if_possible(values), codes, table.blanked)


def read_weights(file: CsvFile, name: str | None, settings: ReadSettings) -> np.ndarray:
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
        table = read_beside_others(
            file, raw, as_numbers(unit), replace(settings, missing=Missing())
        )
        weights = table.columns[raw.name].numbers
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


def read_order(raw: RawColumn) -> np.ndarray:
    """Return a column's numbers, or else each cell's alphabetical place. NaN is a blank."""
    raw = raw.without_blanks()
    if not raw.texts:
        return raw.values
    raw = raw.as_text
    names = [normalised(text) for text in raw.texts]
    places = {name: place for place, name in enumerate(sorted(set(names)))}
    return by_row(np.array([places[name] for name in names], float), raw.codes, np.nan)


def read_times(file: CsvFile, name: str, columns: Columns, settings: ReadSettings) -> Times:
    """Return a column of dates or numbers that puts every row in order."""
    if name not in columns:  # it has been dropped as a predictor
        raw = ReadTable().add(file.column(name), settings.missing)
        columns = read_beside_others(file, raw, recognise(raw), settings).columns
    column = columns[name]
    values = column.type.ordered_values(column)
    if values is None or np.isnan(values).any():
        row = 0 if values is None else int(np.isnan(values).argmax())
        raise TableError(Fault(f"--time needs a date or a number in {name!r}", row))
    return Times(values, column.type)
