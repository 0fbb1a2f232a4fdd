"""A column as it arrives, before anything is decided about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from .dates import read_date
from .numbers import read_number
from .words import is_blank, look_up, spell

Readings = tuple[np.ndarray, np.ndarray]  # the two readings of each text, (2, texts), and its unit


def factorise(values: Sequence[Any]) -> tuple[list[Any], np.ndarray]:
    """Return the distinct values, and the position of each value among them."""
    positions = {value: position for position, value in enumerate(dict.fromkeys(values))}
    return list(positions), np.fromiter(map(positions.__getitem__, values), np.int32, len(values))


def by_row(per_text: Any, codes: np.ndarray, blank: Any) -> np.ndarray:
    """Spread one value per distinct text over the rows. A code of -1 gets `blank`."""
    return np.append(per_text, np.array([blank], np.asarray(per_text).dtype))[codes]


def keep_only(
    values: list[Any], kept: np.ndarray, codes: np.ndarray
) -> tuple[list[Any], np.ndarray]:
    """Return the kept values, and each row's position among them, or -1."""
    positions = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)
    return [values[i] for i in np.flatnonzero(kept)], by_row(positions, codes, -1)


def count_codes(codes: np.ndarray, size: int = 0) -> np.ndarray:
    """Count the rows that hold each code from 0 up, and pass over -1."""
    return np.bincount(codes + 1, minlength=size + 1)[1:]


@dataclass
class Cells:
    """Each row has a number, a text or neither. Work on text is done once per distinct text."""

    numbers: np.ndarray  # (1, rows); or (2, rows): with a decimal point, and with a decimal comma
    codes: np.ndarray  # (rows,): a position in `texts`, or -1
    texts: list[str] = field(default_factory=list)
    given: str = ""  # what the source knows them to be: "date", "written", "category", "ordered"
    separator: str = ","  # of their file, which hints at its decimal mark

    @classmethod
    def of_texts(
        cls, texts: list[str], codes: np.ndarray, given: str = "", separator: str = ","
    ) -> Self:
        """Make cells that hold no numbers."""
        return cls(np.broadcast_to(np.nan, (1, len(codes))), codes, texts, given, separator)

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: np.ndarray) -> Self:
        """Keep these rows."""
        return replace(self, numbers=self.numbers[:, rows], codes=self.codes[rows])

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each text."""
        return count_codes(self.codes, len(self.texts))

    @cached_property
    def values(self) -> np.ndarray:
        """Each row's number, read on its own: 1,125 is a decimal only beside semicolons."""
        point, comma = self.numbers[0], self.numbers[-1]
        smaller = np.abs(comma) < np.abs(point) if self.separator == ";" else False
        return np.where(np.isnan(point) | smaller, comma, point)

    @cached_property
    def as_numbers(self) -> Readings:
        """The texts, read as numbers."""
        return self._read(read_number)

    @cached_property
    def as_dates(self) -> Readings:
        """The texts, read as dates."""
        return self._read(read_date)

    def _read(self, read: Callable[[str], tuple[float, float, str]]) -> Readings:
        results = np.array([read(text) for text in self.texts], dtype=object).reshape(-1, 3)
        return results[:, :2].T.astype(float), results[:, 2]

    def all_text(self) -> Self:
        """Write the numbers out, and add them to the texts."""
        rows = ~np.isnan(self.values)
        if not rows.any():
            return self
        numbers, positions = np.unique(self.values[rows], return_inverse=True)
        codes = self.codes.copy()
        codes[rows] = len(self.texts) + positions
        texts = self.texts + [spell(n) for n in numbers.tolist()]
        return self.of_texts(texts, codes, separator=self.separator)

    def without_blanks(self, missing: Sequence[str], known: Sequence[str] = ()) -> Self:
        """Empty the cells that stand for no value, unless they are `known` categories."""
        if not self.texts and not missing:
            return self
        blank = np.array([is_blank(text) for text in self.texts], bool) & (self.given != "category")
        if blank.any() and known:
            blank[blank] = look_up([self.texts[i] for i in np.flatnonzero(blank)], known) < 0
        numbers = self.numbers
        for value in missing:
            blank |= look_up(self.texts, [value]) == 0
            point, comma, unit = read_number(value)
            if not unit:
                numbers = np.where(np.isin(self.values, [point, comma]), np.nan, numbers)
        kept = ~blank & ((self.counts > 0) | (self.given == "ordered"))
        texts, codes = keep_only(self.texts, kept, self.codes)
        return replace(self, numbers=numbers, codes=codes, texts=texts)
