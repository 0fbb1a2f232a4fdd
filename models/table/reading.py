"""Read columns whose types are known: empty their blanks, and settle their spellings together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .choices import Choices, Missing
from .errors import Fault, Remedy, TableError
from .raw import RawColumn
from .spelling import Spelling, difference, question, settle
from .types.base import Columns, ColumnType, Readings, Unused
from .types.number import NumberType


@dataclass
class ReadTable:
    """Columns that have been read, and what happened on the way."""

    columns: Columns = field(default_factory=dict)
    raws: dict[str, RawColumn] = field(default_factory=dict)  # without their blanks
    blanked: dict[str, int] = field(default_factory=dict)  # cells that `missing` emptied
    spellings: dict[str, Spelling] = field(default_factory=dict)
    respelled: list[str] = field(default_factory=list)  # remarks on spellings unlike training's

    def add(self, raw: RawColumn, missing: Missing, known: Sequence[str] = ()) -> RawColumn:
        """Empty a column's blanks, and count those that the user named."""
        before = raw.without_blanks(known)
        after = missing.remove_from(before)
        if after is not before:
            self.blanked[raw.name] = int(before.is_filled.sum() - after.is_filled.sum())
        self.raws[raw.name] = after
        return after


def read_columns(
    table: ReadTable, types: dict[str, ColumnType], choices: Choices, trained: dict[str, Spelling]
) -> None:
    """Read the table's raw columns into it, or raise the faults of all that cannot be read."""
    faults: list[Fault] = []
    readings: dict[str, Readings] = {}
    for name, raw in table.raws.items():
        try:
            if not isinstance(types[name], Unused):
                readings[name] = types[name].read(raw, choices.percent)
        except TableError as error:
            faults += error.faults

    for name, way in settle(readings, choices.ways, trained).items():
        options = readings[name]
        if way is None and options.doubt is not None:
            faults += question(table.raws[name], options, options.doubt).faults
            continue
        any_way = next(iter(options.columns))  # without a doubt, they all agree
        table.columns[name] = options.columns[way or any_way]
        blank_doubtful_numbers(table, name, choices.missing)
        if way:
            table.spellings[name] = Spelling(way, options.style)
            remark = difference(name, options, way, trained.get(name))
            if remark:
                table.respelled.append(remark)
    if faults:
        raise TableError(*once_each(faults))


def blank_doubtful_numbers(table: ReadTable, name: str, missing: Missing) -> None:
    """Now that we know whether 9.000 is 9, see if the user has named it as a blank."""
    raw, column = table.raws[name], table.columns[name]
    blanks = missing.numbers_in(name)
    if blanks and isinstance(column.type, NumberType):
        numbers = np.asarray(column.numbers)
        is_missing = raw.is_doubtful & np.isin(numbers, blanks)
        column.numbers = np.where(is_missing, np.nan, numbers)
        table.blanked[name] += int(is_missing.sum())


def once_each(faults: list[Fault]) -> list[Fault]:
    """Of several faults that the same answer would settle, keep the first."""
    first: dict[tuple[Remedy, ...], Fault] = {}
    for fault in faults:
        first.setdefault(tuple(fault.remedies), fault)
    return list(first.values())
