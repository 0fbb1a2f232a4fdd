"""Make a Dataset from a file: give each column its role, and leave out the IDs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..cells.words import is_blank, normalised
from ..dataset import Change, Dataset, Groupings, make_dataset
from ..errors import Fault, FileError, Remedy, TableError, on_lines
from ..ids import AN_ID, CONSTANT, EMPTY, REPEATED_ID, ROW_NUMBER, file_reason
from ..labels import Labels, rank_labels
from ..order import as_labels
from ..progress import Progress, silent
from ..reading import ReadTable
from ..scale import check_scale
from ..schema import Schema, learn_schema
from ..settings import ReadSettings
from ..types.base import ColumnType, Unused
from .csv_reader import CsvFile
from .extra_headers import is_header_in_training, without_extra_headers
from .side_columns import (
    LabelValues,
    read_grouping,
    read_label_values,
    read_order,
    read_times,
    read_weights,
)

NEVER_REPEATS = (AN_ID, ROW_NUMBER, EMPTY, CONSTANT)  # such columns cannot group rows


@dataclass
class Roles:
    """What the user says that the columns are for."""

    label: str
    order: list[str] | None = None
    weight: str | None = None
    group: Sequence[str] = ()
    time: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()

    def spelled_as_in(self, file: CsvFile) -> Roles:
        """Return the same roles under the file's own names."""

        def find(name: str) -> str:
            return file.find([name])[0]

        return Roles(
            label=find(self.label),
            order=self.order,
            weight=self.weight and find(self.weight),
            group=[find(name) for name in self.group],
            time=self.time and find(self.time),
            drop=[find(name) for name in self.drop],
            keep=[find(name) for name in self.keep],
            categorical=[find(name) for name in self.categorical],
        )

    @property
    def kept(self) -> set[str]:
        """The columns that are predictors even if they look like IDs."""
        return {*self.keep, *filter(None, [self.time])}

    @property
    def dropped(self) -> set[str]:
        """The columns that the user has not meant for predictors."""
        with_other_jobs = set(filter(None, [self.weight, *self.group]))
        return set(self.drop) | (with_other_jobs - self.kept - set(self.categorical))


@dataclass
class TrainingFile:
    """A file's Dataset, and how it came about."""

    file: CsvFile
    roles: Roles
    settings: ReadSettings
    dataset: Dataset
    rows: np.ndarray  # the file's row for each row that `make_dataset` was given
    table: ReadTable
    blanked: dict[str, int]  # cells that `missing` emptied
    unlabelled_count: int
    weightless_count: int

    def __len__(self) -> int:
        return len(self.file)

    @property
    def weight_name(self) -> str | None:
        """The column of weights."""
        return self.roles.weight

    def changed(self, change: Change) -> Dataset:
        """Read the file again, with the flags that `advice` gives."""
        drop, group = [*self.roles.drop, *change.drop], [*self.roles.group, *change.group]
        roles = replace(self.roles, drop=drop, group=group)
        return read_rows(self.file, roles, self.settings, silent, will_validate=True).dataset

    def advice(self, change: Change) -> list[str]:
        """Return the flags that make a change."""
        remedies = [Remedy("drop", column=name) for name in change.drop]
        remedies += [Remedy("group", column=name) for name in change.group]
        return ["add", *(remedy.flags() for remedy in remedies)]


def read_training_file(
    file: CsvFile, roles: Roles, settings: ReadSettings, progress: Progress, will_validate: bool
) -> TrainingFile:
    """Read a file whose columns have these roles."""
    roles = roles.spelled_as_in(file)
    known = set(map(normalised, [*(roles.order or []), *settings.missing.values_in(roles.label)]))
    file, extra_headers = without_extra_headers(file, partial(is_header_in_training, known=known))
    training = read_rows(file, roles, settings, progress, will_validate)
    training.dataset.schema.extra_headers = extra_headers
    return training


def read_rows(
    file: CsvFile, roles: Roles, settings: ReadSettings, progress: Progress, will_validate: bool
) -> TrainingFile:
    """Read the rows that have a label and a weight."""
    with on_lines(file.path, file.line_numbers):
        labels = read_label_values(file, roles.label, settings)
    labelled = np.flatnonzero(labels.codes >= 0)
    if not len(labelled):
        raise FileError(file.path, f"the label column {roles.label!r} is empty")
    used = file if len(labelled) == len(file) else file.take(labelled)  # to save a copy
    weights = read_weights(used, roles.weight, settings)
    rows = labelled[weights > 0]
    if len(rows) < len(labelled):
        used = file.take(rows)

    with on_lines(file.path, used.line_numbers):
        schema, table, ranked = read_cells(used, labels.take(rows), roles, settings, progress)
        times = read_times(used, roles.time, table.columns, settings) if roles.time else None
    schema = replace(schema, is_named=file.has_header)
    groups = read_groups(used, roles, schema)
    # Slow, and needed only to find repeated people or to recognise a table of counts.
    others = read_others(used, roles, schema) if will_validate or roles.weight else {}
    weights = weights[weights > 0]
    return TrainingFile(
        file=file,
        roles=roles,
        settings=settings,
        dataset=make_dataset(schema, table.columns, ranked, weights, groups, others, times),
        rows=rows,
        table=table,
        blanked=table.blanked | labels.blanked,
        unlabelled_count=len(file) - len(labelled),
        weightless_count=len(labelled) - len(rows),
    )


def read_cells(
    file: CsvFile, labels: LabelValues, roles: Roles, settings: ReadSettings, progress: Progress
) -> tuple[Schema, ReadTable, Labels]:
    """Read the predictors and rank the labels, or raise one error with the faults of both."""
    faults: list[Fault] = []
    try:
        schema, table = read_predictors(file, roles, settings, progress)
    except TableError as error:
        faults += error.faults
    try:  # last, since its message may end with an order to paste
        ranked = rank_file_labels(labels, roles)
    except TableError as error:
        faults += error.faults
    if faults:
        raise TableError(*faults)
    if not table.columns:
        raise ValueError("no predictors are left; see --keep")
    return schema, table, ranked


def read_predictors(
    file: CsvFile, roles: Roles, settings: ReadSettings, progress: Progress
) -> tuple[Schema, ReadTable]:
    """Return the schema of every column but the label, and read those that are predictors."""
    faults: list[Fault] = []
    left_out: dict[str, ColumnType] = {name: Unused() for name in roles.dropped}
    raws = []
    for name, heading in zip(file.names, file.headings, strict=True):
        if name == roles.label or name in left_out:
            continue
        progress(f"reading {name}")
        raw = file.column(name)
        if name in roles.categorical:
            raw = replace(raw.as_text, declared="category")
        reason = None
        if name not in roles.kept and name not in roles.categorical:
            try:
                reason = file_reason(raw, lacks_heading=file.has_header and not heading.strip())
            except TableError as error:
                faults += error.faults
        if reason:
            left_out[name] = Unused(reason=reason)
        else:
            raws.append(raw)
    try:
        schema, table = learn_schema(raws, settings, roles.kept)
    except TableError as error:
        faults += error.faults
    if faults:
        raise TableError(*faults)
    types = schema.types | left_out
    in_order = {name: types[name] for name in file.names if name != roles.label}
    return replace(schema, types=in_order), table


def rank_file_labels(labels: LabelValues, roles: Roles) -> Labels:
    """Rank a file's labels. Without an order, ask about any that may not be a class."""
    if roles.order:
        if any(map(is_blank, roles.order)):
            raise ValueError("--order must list each label once, and no blank (such as NA)")
        return rank_labels(roles.label, labels.values, labels.codes, as_labels(roles.order))
    ranked = rank_labels(roles.label, labels.values, labels.codes, None)
    check_scale(ranked)
    return ranked


def read_groups(file: CsvFile, roles: Roles, schema: Schema) -> Groupings:
    """Return the groups that must stay together."""
    groups = {name: read_grouping(file.column(name)) for name in roles.group}
    for name, reason in schema.unused.items():
        if reason == REPEATED_ID:
            groups.setdefault(name, read_grouping(file.column(name).without_blanks()))
    return groups


def read_others(file: CsvFile, roles: Roles, schema: Schema) -> dict[str, np.ndarray]:
    """Read each unused column in which any value repeats."""
    others = {}
    for name, reason in schema.unused.items():
        if name in (*roles.group, roles.weight) or reason in (REPEATED_ID, *NEVER_REPEATS):
            continue
        raw = file.column(name)
        if raw.variety < np.count_nonzero(raw.is_filled):
            others[name] = read_order(raw)
    return others
