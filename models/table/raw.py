"""A column as it arrives, before anything is decided about it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from .cells.words import is_blank, look_up, spell

FRAME = "frame"  # the source of a column that comes from no file
SAMPLE_TEXTS = 50  # enough to see what kind of text a column holds
MIN_DIFFERENT = 10  # among fewer cells, it is no surprise that they all differ
NEARLY_ALL = 0.9  # of the cells are different, so a new row's will almost surely be new too


def factorise(values: Sequence[Hashable]) -> tuple[list[Any], np.ndarray]:
    """Return the distinct values, and the position of each value among them."""
    positions = {value: position for position, value in enumerate(dict.fromkeys(values))}
    return list(positions), np.fromiter(map(positions.__getitem__, values), np.int32, len(values))


def by_row(per_text: np.ndarray, codes: np.ndarray, blank: Any) -> np.ndarray:
    """Spread one value per distinct text over the rows. A code of -1 gets `blank`."""
    return np.append(per_text, np.array([blank], per_text.dtype))[codes]


def keep_only(values: list[Any], kept: np.ndarray, codes: np.ndarray) -> tuple[list, np.ndarray]:
    """Return the kept values, and each row's position among them, or -1."""
    positions = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)
    return [values[i] for i in np.flatnonzero(kept)], by_row(positions, codes, -1)


def present_only(values: list[Any], codes: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """Leave out the values that no row holds."""
    return keep_only(values, count_codes(codes, len(values)) > 0, codes)


def factorise_numbers(numbers: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """Return the different numbers but NaN, and each row's position among them, or -1."""
    found, codes = np.unique(numbers, return_inverse=True)
    return keep_only(found.tolist(), ~np.isnan(found), codes)


def count_codes(codes: np.ndarray, size: int = 0) -> np.ndarray:
    """Count the rows that hold each code from 0 up, and pass over -1."""
    return np.bincount(codes + 1, minlength=size + 1)[1:]


def no_codes(rows: int) -> np.ndarray:
    """Return the codes of a column without texts. They take no memory."""
    return np.broadcast_to(np.int32(-1), rows)


def no_numbers(rows: int) -> np.ndarray:
    """Return the numbers of a column that has none. They take no memory."""
    return np.broadcast_to(np.nan, rows)


@dataclass
class RawColumn:
    """Each row has a plain number, a text or neither. Work is done once per distinct text."""

    name: str
    numbers: np.ndarray  # (rows,): read with a decimal point, and NaN where there is none
    codes: np.ndarray  # (rows,): a position in `texts`, or -1
    texts: list[str] = field(default_factory=list)
    declared: str = ""  # what the user says it is: "date", "duration", "category" or "ordered"
    source: str = FRAME  # or its file's separator
    comma_numbers: np.ndarray | None = None  # a file's numbers, read with a decimal comma
    # Gives the texts that some rows' numbers came from, for a column that is taken as categories.
    written: Callable[[np.ndarray], tuple[list[str], np.ndarray]] | None = None

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each text."""
        return count_codes(self.codes, len(self.texts))

    @property
    def values(self) -> np.ndarray:
        """Each row's plain number with either decimal mark. Use these only to count and compare."""
        if self.comma_numbers is None:
            return self.numbers
        return np.where(np.isnan(self.numbers), self.comma_numbers, self.numbers)

    @property
    def is_ambiguous(self) -> np.ndarray:
        """Whether each row's plain number has one value with a point, and another with a comma."""
        if self.comma_numbers is None:
            return np.zeros(len(self), bool)
        return np.abs(self.numbers - self.comma_numbers) > 0

    @cached_property
    def distinct_numbers(self) -> np.ndarray:
        """The different `values`, lowest first."""
        values = self.values
        return np.unique(values[~np.isnan(values)])

    @cached_property
    def is_filled(self) -> np.ndarray:
        """Whether each row holds anything."""
        return (self.codes >= 0) | ~np.isnan(self.values)

    @property
    def variety(self) -> int:
        """How many different things the cells hold."""
        return len(self.distinct_numbers) + int(np.count_nonzero(self.counts))

    @property
    def name_count(self) -> int:
        """How many different texts and whole numbers there are. Fractions name nothing."""
        numbers = self.distinct_numbers
        has_fractions = not self.texts and (numbers != numbers.round()).any()
        return 0 if has_fractions else self.variety

    @property
    def are_all_different(self) -> bool:
        """Whether there are nearly as many names as filled cells."""
        return self.name_count >= max(MIN_DIFFERENT, NEARLY_ALL * int(self.is_filled.sum()))

    @cached_property
    def sample(self) -> list[str]:
        """A few of the texts, from all over the column."""
        return self.texts[:: len(self.texts) // SAMPLE_TEXTS + 1]

    @cached_property
    def _parsed(self) -> dict[Callable, Any]:
        return {}

    def parsed[Parsed](self, parse: Callable[[list[str]], Parsed]) -> Parsed:
        """Parse the texts once, for both recognising and reading them."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self.texts)
        return self._parsed[parse]

    def first_row(self, positions: Sequence[int] | np.ndarray) -> int:
        """Return the first row that holds one of these texts."""
        return int(np.isin(self.codes, positions).argmax())

    def text_at(self, row: int) -> str:
        """Return one cell."""
        column = self.as_text
        return column.texts[column.codes[row]]

    @property
    def as_text(self) -> RawColumn:
        """The same cells with the numbers as texts too, after the texts that there were."""
        return self._with_numbers_as_text or self

    @cached_property
    def _with_numbers_as_text(self) -> RawColumn | None:  # None for self, to avoid a cycle
        rows = np.flatnonzero(~np.isnan(self.values))
        if not len(rows):
            return None
        if self.written:
            texts, positions = self.written(rows)
        else:
            numbers, positions = np.unique(self.numbers[rows], return_inverse=True)
            texts = [spell(number) for number in numbers.tolist()]
        codes = self.codes.copy()
        codes[rows] = len(self.texts) + positions
        numbers = no_numbers(len(self))
        return replace(
            self, numbers=numbers, comma_numbers=None, codes=codes, texts=self.texts + texts
        )

    def without_texts(self, unwanted: np.ndarray) -> Self:
        """Empty the cells that hold the marked texts."""
        if not unwanted.any():
            return self
        texts, codes = keep_only(self.texts, ~unwanted, self.codes)
        return replace(self, texts=texts, codes=codes)

    def without_numbers(self, rows: np.ndarray) -> Self:
        """Empty the marked rows' plain numbers."""
        column = replace(self, numbers=np.where(rows, np.nan, self.numbers))
        if self.comma_numbers is not None:
            column.comma_numbers = np.where(rows, np.nan, self.comma_numbers)
        return column

    def without_blanks(self, known: Sequence[str] = ()) -> Self:
        """Empty cells such as "NA", unless they are `known` words or declared categories."""
        if not self.texts:
            return self
        if self.declared:
            return self.without_texts(np.array([not text.strip() for text in self.texts]))
        blank = np.array([is_blank(text) for text in self.texts])
        if blank.any():
            blank[blank] = look_up([self.texts[i] for i in np.flatnonzero(blank)], known) < 0
        return self.without_texts(blank)
