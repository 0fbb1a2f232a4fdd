"""What the user says about a table's cells, by flags or by an estimator's settings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from .cells.dates import ORDERS
from .cells.numbers import read_number
from .cells.words import look_up, match_headings, spell
from .raw import RawColumn

MARKS = {"point": "point", ".": "point", "comma": "comma", ",": "comma"}
PERCENTS = ("points", "fraction")  # whether 54% is written 54 or 0.54 where there is no sign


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
        """Return what `of` takes."""
        return [*self.everywhere, self.by_column] if self.by_column else list(self.everywhere)

    def values_in(self, column: str) -> list[str]:
        """Return the values that are blanks in one column."""
        return self.everywhere + self.by_column.get(column, [])

    def for_columns(self, names: Sequence[str]) -> Self:
        """Spell the named columns as a table does, and keep the names that it lacks."""
        by_column: dict[str, list[str]] = {}
        for column, values in self.by_column.items():
            (position,) = match_headings([column], names)
            name = names[position] if position >= 0 else column
            by_column[name] = by_column.get(name, []) + values
        return type(self)(self.everywhere, by_column)

    def marks(self, column: str, texts: Sequence[str]) -> np.ndarray:
        """Say which of a column's texts are blanks."""
        is_missing = np.zeros(len(texts), bool)
        for value in self.values_in(column):
            is_missing |= look_up(texts, [value]) == 0
        return is_missing

    def numbers_in(self, column: str) -> list[float]:
        """Return the blanks that are bare numbers."""
        numbers = map(read_number, self.values_in(column))
        return [number.value for number in numbers if not (number.unit or math.isnan(number.value))]

    def remove_from(self, raw: RawColumn) -> RawColumn:
        """Empty the cells that surely hold a blank. 9.000 may be 9 or 9000, so it has to wait."""
        if not self.values_in(raw.name):
            return raw
        is_missing = np.isin(raw.values, self.numbers_in(raw.name)) & ~raw.is_doubtful
        return raw.without_numbers(is_missing).without_texts(self.marks(raw.name, raw.texts))


def listed(setting: Any) -> list[Any]:
    """Return a setting's items, of which it may be the only one."""
    if isinstance(setting, np.ndarray):
        return setting.ravel().tolist()
    is_one = isinstance(setting, str | Mapping) or not isinstance(setting, Iterable)
    items = [setting] if is_one else setting
    return [item for item in items if item is not None]


@dataclass
class Choices:
    """The user's blanks, and their answers to the questions that a table can leave open."""

    missing: Missing = field(default_factory=Missing)
    ways: Sequence[str] = ()  # a decimal mark and date orders, for columns whose cells prove none
    percent: str | None = None

    @classmethod
    def of(cls, missing: Any, decimal: Any, date_order: Any, percent: Any) -> Self:
        """Check the four settings."""
        ways = listed(date_order)
        if not set(ways) <= set(ORDERS):
            raise ValueError(
                f"the date order must be among {', '.join(ORDERS)}, not {date_order!r}"
            )
        if decimal is not None and decimal not in MARKS:
            raise ValueError(f"decimal must be 'point' or 'comma', not {decimal!r}")
        if percent is not None and percent not in PERCENTS:
            raise ValueError(f"percent must be 'points' or 'fraction', not {percent!r}")
        if decimal:
            ways.append(MARKS[decimal])
        return cls(Missing.of(missing), ways, percent)
