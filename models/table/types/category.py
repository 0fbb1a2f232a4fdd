"""Categories, with or without an order."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from ..cells.words import as_written, by_meaning, look_up
from ..raw import FRAME, RawColumn, by_row, count_codes
from ..settings import ReadSettings
from .base import MAX_LISTED, Column, ColumnType, Encoder, Examples, Readings, commonest
from .date import are_foreign_dates
from .quantity import Quantity

UNREADABLE_DATES = "dates that we cannot read; write them as 2020-12-31"


def read_codes(raw: RawColumn, words: list[str], is_exact: bool) -> tuple[np.ndarray, int]:
    """Return each row's position among the words, or -1; and how many rows hold another word."""
    column = raw.as_text
    if not is_exact:
        found = look_up(column.texts, words)
    else:
        found = look_up(column.texts, words, [as_written])
        if raw.source == FRAME:  # a frame's numbers have no spelling, so match them by value
            first_number = len(raw.texts)
            found[first_number:] = look_up(column.texts[first_number:], words)
    return by_row(found, column.codes, -1), int(column.counts[found < 0].sum())


@dataclass
class CategoryType(ColumnType):
    """A column of words."""

    name = "category"
    title = "Categorical"
    saved_as: ClassVar = {"is_exact": "exact"}

    is_exact: bool = False  # whether "Aa" and "AA" are two categories

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self:
        if raw.declared:
            return cls.as_written(raw)
        return cls([spellings[0] for spellings in by_meaning(raw.as_text.texts)])

    @classmethod
    def as_written(cls, raw: RawColumn) -> Self:
        """Make every spelling a category of its own."""
        groups = by_meaning(raw.as_text.texts)
        return cls([*spellings for spellings in groups], is_exact=True)

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        codes, unseen_count = read_codes(raw, self.words, self.is_exact)
        return Readings.only(Column(self, {"codes": codes}, unseen_count))

    def is_blank(self, column: Column) -> np.ndarray:
        return column.codes < 0

    def encode(self, column: Column, encoder: Encoder) -> list[np.ndarray]:
        return []  # the learner takes the codes themselves

    def examples(self, column: Column) -> Examples:
        codes = commonest(count_codes(column.codes))
        return Examples([self.words[code] for code in codes], Column(self, {"codes": codes}))

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        lines = {self.title: ""}
        if self.is_exact:
            return lines
        if are_foreign_dates(raw):
            lines[self.title] = UNREADABLE_DATES
        if len(raw.as_text.texts) > len(self.words):
            merged = [
                " = ".join(group) for group in by_meaning(raw.as_text.texts) if len(group) > 1
            ]
            if merged:
                lines["Spellings merged"] = ", ".join(merged[:MAX_LISTED])
        return lines

    def warning(self, raw: RawColumn) -> str | None:
        if are_foreign_dates(raw):
            return f"taken as categories: {raw.name!r} ({UNREADABLE_DATES})"
        return None

    def reason_to_leave_out(self, raw: RawColumn) -> str | None:
        if raw.declared or not raw.are_all_different:
            return None
        return UNREADABLE_DATES if are_foreign_dates(raw) else "a name or an ID"


@dataclass
class OrderedType(Quantity):
    """An ordered categorical of a data frame. A word's value is its place in the order."""

    name = "ordered"
    title = "Ordered"
    may_be_id = False

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        return cls(raw.texts) if raw.declared else None

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        codes, unseen_count = read_codes(raw, self.words, is_exact=True)
        places = np.where(codes < 0, np.nan, codes)
        return Readings.only(Column(self, {"numbers": places}, unseen_count))

    def show(self, value: float, more_digits: int = 0) -> str:
        return self.words[int(value)]

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        return {self.title: ""}
