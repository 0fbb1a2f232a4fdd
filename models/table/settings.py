"""What the user says about a table's cells, by flags or by an estimator's settings."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from .cells.dates import ORDERS, certain_seconds
from .cells.durations import read_duration
from .cells.numbers import read_number
from .cells.words import look_up, match_headings, spell
from .raw import RawColumn

CHOICES = {
    "decimal": ("point", "comma"),
    "date_order": ORDERS,
    "percent": ("points", "fraction"),  # whether 54% is written 54 or 0.54 where there is no sign
}
TIME_READERS = {"date": certain_seconds, "duration": read_duration}  # for a frame's own times


@dataclass
class Missing:
    """Further values that stand for a blank, such as 99: in every column, or in a named one."""

    everywhere: list[str] = field(default_factory=list)
    by_column: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, setting: Any) -> Self:
        """Take values, a dict from columns to their values, or a list that has both."""
        missing = cls()
        for item in listed(setting):
            if isinstance(item, Mapping):
                for column, values in item.items():
                    missing.by_column.setdefault(str(column), []).extend(map(spell, listed(values)))
            else:
                missing.everywhere.append(spell(item))
        return missing

    def as_setting(self) -> list[Any]:
        """Return the value of `missing=` that gives these blanks."""
        return [*self.everywhere, self.by_column] if self.by_column else list(self.everywhere)

    def values_in(self, column: str) -> list[str]:
        """Return the values that are blanks in one column."""
        return self.everywhere + self.by_column.get(column, [])

    def for_columns(self, names: Sequence[str]) -> Self:
        """Match the column names to a table's headings. A name with no match stays as it is."""
        by_column: dict[str, list[str]] = {}
        for column, values in self.by_column.items():
            (position,) = match_headings([column], names)
            name = names[position] if position >= 0 else column
            by_column[name] = by_column.get(name, []) + values
        return type(self)(self.everywhere, by_column)

    def marks(self, column: str, texts: Sequence[str]) -> np.ndarray:
        """Say which of a column's texts are blanks."""
        is_missing = np.zeros(len(texts), bool)
        for value in {*self.values_in(column), *map(spell, self.numbers_in(column))}:
            is_missing |= look_up(texts, [value]) == 0
        if dates := self.times_in(column, certain_seconds):
            is_missing |= np.isin([certain_seconds(text) for text in texts], dates)
        return is_missing

    def numbers_in(self, column: str) -> list[float]:
        """Return the blanks that are bare numbers, and what they become in a float32 column."""
        numbers = map(read_number, self.values_in(column))
        values = [each.value for each in numbers if not (each.unit or math.isnan(each.value))]
        with np.errstate(over="ignore"):
            singles = np.array(values, np.float32)
        # Keep a float32 only if it prints as the blank: -99.9 does, but 99999999 prints as 1e+08.
        return values + [float(single) for single in singles if float(str(single)) in values]

    def times_in(self, column: str, read: Callable[[str], float]) -> list[float]:
        """Return the seconds of the blanks that are dates, or durations."""
        return [each for each in map(read, self.values_in(column)) if not math.isnan(each)]

    def remove_from(self, raw: RawColumn) -> RawColumn:
        """Empty the cells that hold a blank. 9.000 is kept for now, as it may be 9 or 9000."""
        if not self.values_in(raw.name):
            return raw
        read = TIME_READERS.get(raw.declared)
        blanks = self.times_in(raw.name, read) if read else self.numbers_in(raw.name)
        is_missing = np.isin(raw.values, blanks) & ~raw.is_ambiguous
        return raw.without_numbers(is_missing).without_texts(self.marks(raw.name, raw.texts))


def listed(setting: Any) -> list[Any]:
    """Return a setting's items, of which it may be the only one."""
    if isinstance(setting, np.ndarray):
        return list(setting.ravel()) if setting.dtype.kind == "M" else setting.ravel().tolist()
    is_one = isinstance(setting, str | Mapping) or not isinstance(setting, Iterable)
    items = [setting] if is_one else setting
    return [item for item in items if item is not None]


@dataclass
class ReadSettings:
    """The user's blanks, and their answers to the questions that a table can leave open."""

    missing: Missing = field(default_factory=Missing)
    formats: Sequence[str] = ()  # the decimal mark and date orders to use for ambiguous columns
    percent: str | None = None
    saved_formats: Sequence[str] = ()  # those saved with a model; a file's cells outrank them

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """Check the four settings that concern reading, among an estimator's or a command's."""
        for name, allowed in CHOICES.items():
            if not set(listed(settings[name])) <= set(allowed):
                cause = f"{name} must be among {', '.join(allowed)}"
                raise ValueError(f"{cause}, not {settings[name]!r}")
        formats = listed(settings["date_order"]) + listed(settings["decimal"])
        return cls(Missing.of(settings["missing"]), formats, settings["percent"])

    def on_top_of(self, saved: Self) -> Self:
        """Add the settings that a model was saved with."""
        missing = Missing.of(saved.missing.as_setting() + self.missing.as_setting())
        return type(self)(missing, self.formats, self.percent or saved.percent, saved.formats)

    def for_columns(self, names: Sequence[str]) -> Self:
        """Match the column names in `missing` to a table's headings."""
        return replace(self, missing=self.missing.for_columns(names))
