"""Pass over the rows of questions, units or codes that some files have below their header."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ..cells.words import is_blank, look_up, normalised, spell
from ..errors import TableError
from ..raw import RawColumn, no_numbers
from ..schema import Schema
from ..settings import ReadSettings
from .csv_layout import MAX_EXTRA_HEADERS, holds_values, is_value
from .csv_reader import CsvFile

MIN_REGULAR_ROWS = 20  # a column of words is regular if it has this many cells,
MIN_REPEATS = 4  # and its words come this often on average

type Cells = dict[str, str]  # one row, by column
# Says whether the first of some rows is a header (True), is data (False), or may be either (None).
type Judge = Callable[[list[list[str]]], bool | None]


def without_extra_headers(file: CsvFile, judge: Judge) -> tuple[CsvFile, list[Cells]]:
    """Return the data rows, and the header rows above them."""
    rows = file.first_rows() if file.has_header else []
    count = 0
    for position in range(min(MAX_EXTRA_HEADERS, len(rows) - 1)):
        is_header = judge(rows[position:])
        if is_header:
            count = position + 1
        elif is_header is not None:
            break
    for position, error in file.short_rows.items():  # only a header may be short
        if position >= count:
            raise error
    if not count:
        return file, []
    lines = ", ".join(map(str, file.line_numbers[:count]))
    notes = [*file.notes, f"Passed over line {lines}: more of the header"]
    headers = [dict(zip(file.names, row, strict=True)) for row in rows[:count]]
    return replace(file.take(slice(count, None)), notes=notes), headers


def is_header_in_training(rows: list[list[str]], known: Collection[str]) -> bool:
    """Say whether no cell of the first row fits its column, in columns too regular for that."""
    row, *below = rows
    among_values = among_words = 0
    for position, cell in enumerate(row):
        if is_blank(cell):
            continue
        column = [other[position] for other in below if not is_blank(other[position])]
        seen = set(map(normalised, set(column)))
        if len(seen) <= 1 and len(column) < len(below):
            continue  # a tick box: its second heading is also its only value
        has_values = holds_values(column)
        if (has_values and is_value(cell)) or normalised(cell) in seen or normalised(cell) in known:
            return False
        among_values += has_values
        among_words += len(column) >= max(MIN_REGULAR_ROWS, MIN_REPEATS * len(seen))
    return among_values > 0 or among_words > 1  # one rare word could be data


def is_header_in_scoring(
    cells: Cells, schema: Schema, classes: list[Any], settings: ReadSettings
) -> bool | None:
    """Say whether a row was a header in training too, or else cannot be a row of data."""
    if any(is_same_row(cells, header) for header in schema.extra_headers):
        return True
    if len(cells) == 1 or has_data(cells, schema, classes):
        return False
    return None if can_be_read(cells, schema, settings) else True


def is_same_row(first: Cells, second: Cells) -> bool:
    """Say whether two rows agree in every column that both have."""
    return all(first[name] == second[name] for name in first.keys() & second.keys())


def has_data(cells: Cells, schema: Schema, classes: list[Any]) -> bool:
    """Say whether a row holds a number, a date, a class, or a word that its column knows."""
    for name, cell in cells.items():
        known = schema.types[name].words if name in schema.types else list(map(spell, classes))
        if is_value(cell) or look_up([cell], known)[0] >= 0:
            return True
    return False


def can_be_read(cells: Cells, schema: Schema, settings: ReadSettings) -> bool:
    """Say whether one row's cells suit their columns."""
    used = [name for name in schema.header.used if name in cells]
    first = np.zeros(1, np.int32)
    raws = [RawColumn(name, no_numbers(1), first, [cells[name]]) for name in used]
    try:
        schema.read(raws, settings)
    except TableError:
        return False
    return True
