"""Decide what kind of thing a column holds. Training does this once, and the model keeps it."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from .cells import Cells, Readings
from .dates import is_date
from .numbers import is_symbol
from .words import as_written, meaning, normalised

MAX_SCALE = 20  # distinct numbers
MAX_OPTIONS = 200  # the most often ticked


@dataclass
class Kind:
    """All that is needed to read a later column as the training one was read."""

    type: str  # "number", "date", "category", "ordered", "options" or "unused"
    words: list[str] = field(default_factory=list)  # categories, options, or answers among numbers
    exact: bool = False  # whether words must match as written
    scale: bool = False  # whether its numbers are few, as on a scale of 1 to 5
    unit: str = ""  # of its numbers
    separator: str = ""  # between ticked options
    reason: str = ""  # why it is unused
    spelling: int | None = None  # 0: decimal point or day first; 1: decimal comma or month first
    extent: tuple[float, float] = (-np.inf, np.inf)  # the lowest and highest number
    joins_digits: bool = False  # format 1 read 18_24 as 1824, and its models still need that


@dataclass
class Column:
    """A column that has been read."""

    kind: Kind
    numbers: np.ndarray | None = None  # (rows,), NaN for a blank; for options, (rows, options)
    codes: np.ndarray | None = None  # (rows,): a position in kind.words, or -1
    strangers: int = 0  # cells with a word that training never met

    def take(self, rows: np.ndarray) -> "Column":
        """Keep these rows."""
        numbers, codes = (None if a is None else a[rows] for a in (self.numbers, self.codes))
        return Column(self.kind, numbers, codes)

    def arrays(self) -> list[np.ndarray]:
        """Return all that it holds, as arrays of one value per row."""
        if self.numbers is not None and self.numbers.ndim == 2:
            return list(self.numbers.T)
        return [array for array in (self.numbers, self.codes) if array is not None]


Columns = dict[str, Column]


def take(columns: Columns, rows: np.ndarray) -> Columns:
    """Keep these rows of every column."""
    return {name: column.take(rows) for name, column in columns.items()}


def arrays(columns: Columns) -> list[np.ndarray]:
    """Return all that the columns hold, as arrays of one value per row."""
    return [array for column in columns.values() for array in column.arrays()]


def decide(cells: Cells) -> Kind:
    """Return the kind of a column whose blanks have been emptied."""
    if cells.given == "date":
        return Kind("date")
    if cells.given == "ordered":
        return Kind("ordered", cells.texts, exact=True)
    if cells.given:
        every = [word for spellings in by_meaning(cells.all_text()) for word in spellings]
        return Kind("category", every, exact=True)
    if are_compact_dates(cells):
        return Kind("date")
    plain = len(np.unique(cells.values[~np.isnan(cells.values)]))
    if not cells.texts:
        return Kind("number", scale=plain <= MAX_SCALE)

    unit = common_unit(cells, plain)
    others = ~fits(cells.as_numbers, unit)
    if others.any() and (options := ticked_options(cells, others)):
        return options
    scale = bool(plain + (~others).sum() <= MAX_SCALE)
    if (words := answers(cells, others, plain, scale)) is not None:
        return Kind("number", words, scale=scale, unit=unit)
    sample = sorted(cells.texts)[:: len(cells.texts) // 50 + 1]
    if any(map(is_date, sample)):
        words = answers(cells, ~fits(cells.as_dates, ""), 0, scale=False)
        if words is not None:
            return Kind("date", words)
    return Kind("category", [spellings[0] for spellings in by_meaning(cells.all_text())])


def fits(read: Readings, unit: str) -> np.ndarray:
    """Say which texts have a reading, either bare or in this unit."""
    readings, units = read
    return ~np.isnan(readings).all(axis=0) & ((units == "") | (units == unit))


def by_meaning(cells: Cells, among: np.ndarray | None = None) -> list[list[str]]:
    """Group the texts that mean the same, in an order that does not depend on the rows'."""
    groups: dict[str, list[str]] = {}
    for i in range(len(cells.texts)) if among is None else np.flatnonzero(among):
        groups.setdefault(meaning(cells.texts[i]), []).append(as_written(cells.texts[i]))
    return [sorted(set(groups[key])) for key in sorted(groups)]


def answers(cells: Cells, others: np.ndarray, plain: int, scale: bool) -> list[str] | None:
    """If the values are more varied than the `others`, return the others that are answers."""
    values = plain + (~others).sum()
    if not values:
        return None
    counts: Counter[str] = Counter()
    for i in np.flatnonzero(others):
        counts[meaning(cells.texts[i])] += cells.counts[i]
    if counts and values <= max(2, len(counts)):
        return None
    words = [group[0] for group in by_meaning(cells, others)]
    return [word for word in words if counts[meaning(word)] > 1 or (scale and is_prose(word))]


def is_prose(text: str) -> bool:
    """Say whether a text is plainly a word, and not a number gone wrong."""
    return not any(map(str.isdigit, text))


def common_unit(cells: Cells, plain: int) -> str:
    """Return the column's unit, if it has one. Seats 3A, 3B and 4A do not, nor does "5more"."""
    units = Counter(cells.as_numbers[1][cells.as_numbers[1] != ""])
    if not units:
        return ""
    unit, count = max(units.items(), key=lambda item: item[::-1])
    throughout = count > max(1, plain) and (len(units) == 1 or count > 20)
    return unit if throughout or is_symbol(unit) else ""


def are_compact_dates(cells: Cells) -> bool:
    """Say whether the cells are all like 20200204."""
    low, high = np.fmin.reduce(cells.values), np.fmax.reduce(cells.values)
    if cells.texts or not 19000101 <= low < high <= 21001231:
        return False
    return bool(fits(cells.all_text().as_dates, "").all())


def split_options(text: str, separator: str) -> list[str]:
    """Return the options that one cell ticks."""
    return [option for option in map(normalised, text.split(separator)) if option]


def ticked_options(cells: Cells, others: np.ndarray) -> Kind | None:
    """Lists of options differ from "Lyon, France" in that a later item often comes first too."""
    for separator in ";|,":
        lists = others & np.array([separator in text for text in cells.texts])
        if lists.sum() < 2 or cells.counts[lists].sum() < 0.02 * len(cells):
            continue
        first, later = Counter[str](), Counter[str]()
        written = cells.all_text()
        for text, count in zip(written.texts, written.counts.tolist(), strict=True):
            for position, option in enumerate(split_options(text, separator)):
                (later if position else first)[option] += count
        ticks = first + later
        mixed = sum(count for option, count in later.items() if option in first)
        if 2 * mixed > later.total() and len(ticks) <= len(written.texts):
            options = sorted(ticks, key=lambda option: (-ticks[option], option))[:MAX_OPTIONS]
            return Kind("options", sorted(options), separator=separator)
    return None
