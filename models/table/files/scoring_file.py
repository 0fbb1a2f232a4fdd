"""Read a file for a model that has been trained. Every row that can be predicted is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..cells.words import match_headings, spell
from ..errors import FileError, on_lines
from ..labels import MAX_CLASSES, ranks_among
from ..order import as_labels
from ..raw import RawColumn, no_codes, no_numbers
from ..reading import ReadTable
from ..scale import off_scale
from ..schema import Schema
from ..settings import ReadSettings
from .csv_reader import CsvFile
from .extra_headers import is_header_in_scoring, without_extra_headers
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
    settings: ReadSettings,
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
    settings = settings.for_columns(used)

    def judge(rows: list[list[str]]) -> bool | None:
        names = [own_names.get(name, name) for name in file.names]
        pairs = zip(names, rows[0], strict=True)
        cells = {name: cell for name, cell in pairs if name not in dropped}
        return is_header_in_scoring(cells, schema, classes, settings)

    file, _ = without_extra_headers(file, judge)

    raws = [replace(file.column(own), name=name) for own, name in own_names.items()]
    raws += [RawColumn(name, no_numbers(len(file)), no_codes(len(file))) for name in dropped]
    with on_lines(file.path, file.line_numbers):
        table = schema.read(raws, settings)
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


class Truth(NamedTuple):
    """The labels that a file for scoring came with."""

    classes: list[Any]
    ranks: np.ndarray  # (rows,): -1 for a blank or an unknown label
    unknown_rows: np.ndarray
    first_unknown: str


def read_truth(
    file: CsvFile, name: str, classes: list[Any], settings: ReadSettings, may_add_classes: bool
) -> Truth:
    """Rank a file's labels by a model's classes. An unknown label stops nothing."""
    with on_lines(file.path, file.line_numbers):
        values, codes, _ = read_label_values(file, name, settings.for_columns([name]))
    if may_add_classes and not isinstance(classes[0], str):
        classes = with_new_classes(classes, values)
    ranks = ranks_among(classes, values, codes)
    unknown_rows = np.flatnonzero((ranks < 0) & (codes >= 0))
    first_unknown = spell(values[codes[unknown_rows[0]]]) if len(unknown_rows) else ""
    return Truth(classes, ranks, unknown_rows, first_unknown)


def with_new_classes(classes: list[Any], values: list[Any]) -> list[Any]:
    """Make room for numeric labels that training happened not to have, but not for codes."""
    if len(values) > MAX_SPELLINGS:
        return classes
    labels = [as_labels([spell(value)])[0] for value in values]
    wider = sorted({*classes, *(label for label in labels if not isinstance(label, str))})
    if len(wider) > MAX_CLASSES:
        return classes
    codes = off_scale(wider)
    return [label for label in wider if label in classes or label not in codes]
