"""Read columns whose types are known: empty their blanks, and settle their spellings together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .errors import Fault, Remedy, TableError
from .raw import RawColumn
from .settings import Missing, ReadSettings
from .spelling import Spelling, difference, question, settle
from .types.base import Columns, ColumnType, Readings, Unused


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
    table: ReadTable,
    types: dict[str, ColumnType],
    settings: ReadSettings,
    trained: dict[str, Spelling],
    witnesses: Sequence[Readings] = (),
) -> None:
    """Read the table's raw columns into it, or raise the faults of all that cannot be read.

    `witnesses` are further columns of the same file, whose cells may prove a format.
    """
    faults: list[Fault] = []
    all_readings: dict[str, Readings] = {}
    for name, raw in table.raws.items():
        try:
            if not isinstance(types[name], Unused):
                all_readings[name] = types[name].read(raw, settings)
        except TableError as error:
            faults += error.faults

    for name, format in settle(all_readings, settings, trained, witnesses).items():
        readings = all_readings[name]
        if format is None and readings.first_ambiguous_row is not None:
            faults.append(question(table.raws[name], readings, readings.first_ambiguous_row))
            continue
        any_format = next(iter(readings.columns))  # with no ambiguous row, they all agree
        column = table.columns[name] = readings.columns[format or any_format]
        if column.blanked_count:
            table.blanked[name] += column.blanked_count
        if format:
            table.spellings[name] = Spelling(format, readings.style)
            remark = difference(readings, format, trained.get(name), settings)
            if remark:
                table.respelled.append(f"{name}: {remark}")
    if faults:
        raise TableError(*once_each(faults))


def once_each(faults: list[Fault]) -> list[Fault]:
    """Of several faults that the same answer would settle, keep the first."""
    first: dict[tuple[Remedy, ...], Fault] = {}
    for fault in faults:
        first.setdefault(tuple(fault.remedies), fault)
    return list(first.values())
