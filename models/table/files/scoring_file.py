"""Read a file for a model that has been trained. Every row that can be predicted is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..cells.words import look_up, match_headings, spell
from ..choices import Choices
from ..errors import FileError, TableError, on_lines
from ..labels import MAX_CLASSES, ranks_among
from ..order import as_labels, far_off
from ..raw import RawColumn, no_codes, no_numbers
from ..reading import ReadTable
from ..schema import Schema
from .csv_layout import MAX_EXTRA_HEADERS, is_value
from .csv_reader import CsvFile
from .side_columns import read_label_values

MAX_SPELLINGS = 2 * MAX_CLASSES  # of labels. With more, they cannot all be classes or stray words


@dataclass
class ScoringFile:
    """A file's rows, read as training's were."""

    file: CsvFile
    table: ReadTable
    label: str | None  # the file's name for the label column, if it has one


def read_scoring_file(
    file: CsvFile,
    schema: Schema,
    label: str,
    classes: list[Any],
    choices: Choices,
    drop: Sequence[str],
) -> ScoringFile:
    """Find and read the model's columns. Those to `drop` are taken as blank."""
    if not file.has_header:
        file = replace(file, names=numbered_as_in_training(file, schema, label))
    used = schema.header.used
    positions = {name: match_headings([name], used)[0] for name in drop}
    dropped = {used[position] for position in positions.values() if position >= 0}
    not_the_models = [name for name, position in positions.items() if position < 0]
    file.find(not_the_models)  # refuses a name that the file lacks too
    wanted = [name for name in used if name not in dropped]
    own_names = dict(zip(file.find(wanted), wanted, strict=True))  # the file's name: the model's
    if file.has_header:
        count = count_extra_headers(file, schema, own_names, classes, choices)
        file = file.without_extra_headers(count)

    raws = [replace(file.column(own), name=name) for own, name in own_names.items()]
    raws += [RawColumn(name, no_numbers(len(file)), no_codes(len(file))) for name in dropped]
    with on_lines(file.path, file.line_numbers):
        table = schema.read(raws, replace(choices, missing=choices.missing.for_columns(used)))
    others = [name for name in file.names if name not in own_names]
    (position,) = match_headings([label], others)
    return ScoringFile(file, table, others[position] if position >= 0 else None)


def numbered_as_in_training(file: CsvFile, schema: Schema, label: str) -> list[str]:
    """Name the columns of a file without a header. The label may be absent."""
    names = list(schema.types)
    if len(file.names) == len(names):
        return names
    if len(file.names) != len(names) + 1:
        wanted = f"{len(names) + 1} columns, or {len(names)} without the label"
        raise FileError(file.path, f"expected {wanted}; found {len(file.names)}", file.start_line)
    names.insert(int(label) - 1 if label.isdecimal() else len(names), label)
    return names


def count_extra_headers(
    file: CsvFile, schema: Schema, own_names: dict[str, str], classes: list[Any], choices: Choices
) -> int:
    """Count the top rows that were headers in training too, or that cannot be rows of data."""
    names = [own_names.get(name, name) for name in file.names]
    count = 0
    for position, row in enumerate(file.first_rows(min(MAX_EXTRA_HEADERS, len(file) - 1))):
        cells = dict(zip(names, row, strict=True))
        inputs = {name: cells[name] for name in own_names.values()}
        if any(is_same_row(cells, header) for header in schema.extra_headers):
            count = position + 1
        elif len(row) == 1 or has_data(cells, schema, classes):
            break
        elif not can_be_read(inputs, schema, choices):
            count = position + 1
    return count


def is_same_row(first: dict[str, str], second: dict[str, str]) -> bool:
    """Say whether two rows agree in every column that both have."""
    return all(first[name] == second[name] for name in first.keys() & second.keys())


def has_data(cells: dict[str, str], schema: Schema, classes: list[Any]) -> bool:
    """Say whether a row holds a number, a date, a class, or a word that its column knows."""
    for name, cell in cells.items():
        known = schema.types[name].words if name in schema.types else list(map(spell, classes))
        if is_value(cell) or look_up([cell], known)[0] >= 0:
            return True
    return False


def can_be_read(cells: dict[str, str], schema: Schema, choices: Choices) -> bool:
    """Say whether one row's cells suit their columns."""
    first = np.zeros(1, np.int32)
    raws = [RawColumn(name, no_numbers(1), first, [cell]) for name, cell in cells.items()]
    try:
        schema.read(raws, choices)
    except TableError:
        return False
    return True


class Truth(NamedTuple):
    """The labels that a file for scoring came with."""

    classes: list[Any]
    ranks: np.ndarray  # (rows,): -1 for a blank or an unknown label
    unknown_rows: np.ndarray
    first_unknown: str


def read_truth(
    file: CsvFile, name: str, classes: list[Any], choices: Choices, may_widen: bool
) -> Truth:
    """Rank a file's labels by a model's classes. An unknown label stops nothing."""
    choices = replace(choices, missing=choices.missing.for_columns([name]))
    with on_lines(file.path, file.line_numbers):
        values, codes, _ = read_label_values(file, name, choices)
    if may_widen and not isinstance(classes[0], str):
        classes = widened(classes, values)
    ranks = ranks_among(classes, values, codes)
    unknown_rows = np.flatnonzero((ranks < 0) & (codes >= 0))
    first_unknown = spell(values[codes[unknown_rows[0]]]) if len(unknown_rows) else ""
    return Truth(classes, ranks, unknown_rows, first_unknown)


def widened(classes: list[Any], values: list[Any]) -> list[Any]:
    """Make room for numeric labels that training happened not to have, but not for codes."""
    if len(values) > MAX_SPELLINGS:
        return classes
    labels = [as_labels([spell(value)])[0] for value in values]
    wider = sorted({*classes, *(label for label in labels if not isinstance(label, str))})
    if len(wider) > MAX_CLASSES:
        return classes
    codes = far_off(wider)
    return [label for label in wider if label in classes or label not in codes]
