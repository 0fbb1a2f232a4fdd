"""The training columns' names and types: the one path for files and frames, then and later."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .drift import Place, Profile, profile_of, remarks_on
from .errors import Fault, Remedy, TableError
from .header import Header
from .ids import EMPTY, reason_to_leave_out
from .raw import RawColumn
from .reading import ReadTable, read_columns
from .settings import ReadSettings
from .spelling import Spelling
from .types import as_categories, recognise
from .types.base import Column, ColumnType, Unused


@dataclass
class Schema:
    """All that is needed to read a later table as the training one was read."""

    types: dict[str, ColumnType]  # in the columns' original order
    spellings: dict[str, Spelling] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    is_named: bool = True  # whether the names were given, or are only positions
    is_ordered: bool = True  # whether their order is known, which it is not for format 1
    extra_headers: list[dict[str, str]] = field(default_factory=list)  # that training passed over

    @property
    def unused(self) -> dict[str, str]:
        """The columns that the model does not read, and why."""
        return {name: kind.reason for name, kind in self.types.items() if isinstance(kind, Unused)}

    @cached_property
    def header(self) -> Header:
        """The names, by which to find the columns in a later table."""
        reasons = self.unused
        used = [name for name in self.types if name not in reasons]
        dropped = [name for name in reasons if reasons[name] == Unused.DROPPED]
        return Header(list(self.types), used, dropped, self.is_named, self.is_ordered)

    def read(self, raws: Sequence[RawColumn], settings: ReadSettings) -> ReadTable:
        """Read new cells. Other rows affect a row's values only by proving a format."""
        table = ReadTable()
        for raw in raws:
            column_type = self.types[raw.name]
            ready = column_type.read_quickly(raw)  # for speed, on wide frames
            if ready is not None and not settings.missing.values_in(raw.name):
                table.columns[raw.name] = ready
            else:
                table.add(raw, settings.missing, column_type.words)
        read_columns(table, self.types, settings, self.spellings)
        return table

    def surprises(self, table: ReadTable, tolerated: float, place: Place) -> list[str]:
        """Say what is unlike training. New words may fill a `tolerated` share of a column."""
        notes = list(table.respelled)
        for name, column in table.columns.items():
            if column.unseen_count and column.unseen_count > tolerated * len(column):
                count = column.unseen_count
                notes.append(f"{name}: {count:,} cell(s) with a new category were treated as blank")
            notes += [f"{name}: {each}" for each in remarks_on(column, self.profiles[name], place)]
        return notes


def learn_schema(
    raws: Sequence[RawColumn], settings: ReadSettings, keep: Collection[str] = ()
) -> tuple[Schema, ReadTable]:
    """Decide the type of each training column, and read it."""
    table = ReadTable()
    types = {}
    for raw in raws:
        raw = table.add(raw, settings.missing)
        types[raw.name] = unless_useless(raw, recognise(raw), keep)
    try:
        read_columns(table, types, settings, trained={})
    except TableError as error:
        raise TableError(*map(offer_categorical, error.faults)) from None

    for name, column in list(table.columns.items()):
        raw = table.raws[name]
        if raw.variety > 1 and is_flat(column, raw.is_filled):
            types[name] = unless_useless(raw, as_categories(raw), keep)
            table.spellings.pop(name, None)
            del table.columns[name]
            if not isinstance(types[name], Unused):
                table.columns[name] = types[name].read(raw, settings).columns[""]
    profiles = {name: profile_of(column) for name, column in table.columns.items()}
    return Schema(types, table.spellings, profiles), table


def unless_useless(raw: RawColumn, column_type: ColumnType, keep: Collection[str]) -> ColumnType:
    """Return a column's type, or the reason to leave it out."""
    if not raw.is_filled.any():
        return Unused(reason=EMPTY)
    reason = None if raw.name in keep else reason_to_leave_out(raw, column_type)
    return Unused(reason=reason) if reason else column_type


def is_flat(column: Column, rows: np.ndarray) -> bool:
    """Say whether reading has left the marked rows all the same, as it does AA, Aa and aa."""
    for array in column.arrays():
        values = array[rows]
        if (values != values[0]).any():
            return False
    return True


def offer_categorical(fault: Fault) -> Fault:
    """In training, a column with many unreadable cells may hold codes."""
    remedies = list(fault.remedies)
    if remedies and remedies[0].setting == "drop":
        remedies.append(Remedy("categorical", column=remedies[0].column, lead="if they are codes"))
    return replace(fault, remedies=remedies)
